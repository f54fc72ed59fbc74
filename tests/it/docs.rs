//! Runs what the manual prints. `UPDATE_DOCS=1` writes the real output into the pages that differ.
//!
//! In a `console` block, each `$ ` line is a command, followed by its output and messages; a line
//! `...` stands for any lines. A `rules` block is a valid file. A block with `file=NAME` is saved.

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use crate::support::{Folder, root};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let all = docs.chain([root().join("README.md")]);
    all.filter(|path| path.is_file() && path.extension().is_some_and(|extension| extension == "md")).collect()
}

fn fits(expected: &[&str], found: &[&str]) -> bool {
    match expected.split_first() {
        None => found.is_empty(),
        Some((line, rest)) if line.trim() == "..." => (0..=found.len()).any(|skip| fits(rest, &found[skip..])),
        Some((line, rest)) => {
            found.first().is_some_and(|it| it.trim_end() == line.trim_end()) && fits(rest, &found[1..])
        }
    }
}

/// One page being followed, in a folder of its own.
struct Reader {
    folder: Folder,
    last_code: i32,
    faults: Vec<String>,
    /// The page, with the real output wherever its own is wrong.
    mended: String,
}

impl Reader {
    fn follow(page: &Path) -> Self {
        let mut reader = Reader { folder: Folder::new(), last_code: 0, faults: Vec::new(), mended: String::new() };
        reader.folder.shell(&format!("cp -r '{0}/examples' '{0}/rules' .", root().display())).expect(0);
        let text = fs::read_to_string(page).unwrap();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            reader.keep(&[line]);
            if let Some(info) = line.strip_prefix("```") {
                reader.block(info, &lines.by_ref().take_while(|line| *line != "```").collect::<Vec<_>>());
                reader.keep(&["```"]);
            }
        }
        reader
    }

    fn keep(&mut self, lines: &[&str]) {
        self.mended.extend(lines.iter().flat_map(|line| [line, "\n"]));
    }

    fn block(&mut self, info: &str, lines: &[&str]) {
        let (language, text) = (info.split(' ').next().unwrap_or_default(), lines.join("\n") + "\n");
        if language == "console" {
            return lines.chunk_by(|_, next| !next.starts_with("$ ")).for_each(|exchange| self.command(exchange));
        }
        self.keep(lines);
        if let Some((_, name)) = info.split_once("file=") {
            self.folder.write(name.trim(), &text);
        }
        if language == "rules" {
            self.faults.extend(rewrite::Rules::parse("block.rules", &text).err().map(|error| error.to_string()));
        }
    }

    fn command(&mut self, exchange: &[&str]) {
        let (prompt, expected) = exchange.split_at(1 + exchange.iter().take_while(|it| it.ends_with('\\')).count());
        let prompt_text = prompt.join("\n");
        let command = prompt_text.strip_prefix("$ ").expect("a console block starts with a command");
        let outcome = self.folder.shell(&format!("exec 2>&1; (exit {}); {command}", self.last_code));
        self.last_code = outcome.code;
        let (found, written): (Vec<_>, _) = (outcome.stdout.trim_end().lines().collect(), expected.join("\n"));
        self.keep(prompt);
        if fits(&written.trim_end().lines().collect::<Vec<_>>(), &found) {
            return self.keep(expected);
        }
        self.keep(&found);
        self.faults.push(format!("{prompt_text}\n--- the page shows\n{written}\n--- it prints\n{}", outcome.stdout));
    }
}

#[test]
fn the_manual_shows_what_its_commands_print() {
    let follow = |page: PathBuf| {
        let reader = Reader::follow(&page);
        if env::var_os("UPDATE_DOCS").is_some() && !reader.faults.is_empty() {
            fs::write(&page, reader.mended).unwrap();
        }
        reader.faults.iter().map(|fault| format!("\n{}: {fault}", page.display())).collect::<String>()
    };
    let readers: Vec<_> = pages().into_iter().map(|page| thread::spawn(move || follow(page))).collect();
    let faults: String = readers.into_iter().map(|reader| reader.join().unwrap()).collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_wrong_page_is_noticed() {
    let page = "```console\n$ seq 3\n1\n...\n$ seq 3\n...\n2\n$ false\n$ echo $?\n1\n```\n```rules\nrule\n```\n";
    let folder = Folder::new().file("page.md", page);
    let reader = Reader::follow(&folder.path().join("page.md"));
    assert_eq!(reader.faults.len(), 2, "{:#?}", reader.faults);
    assert_eq!(reader.mended, page.replace("...\n2\n", "1\n2\n3\n"));
}
