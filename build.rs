//! Lists the files of `rules/` for the library to embed, so that adding one is all it takes.

use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut paths = fs::read_dir("rules")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<PathBuf>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rules"));
    paths.sort();

    let entries = paths.iter().filter_map(|path| path.file_stem()?.to_str()).map(|name| {
        let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/{name}.rules"))"#);
        format!("Bundled {{ name: {name:?}, text: {text} }},\n")
    });
    let list = format!("&[\n{}]", entries.collect::<String>());
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("bundled.rs"), list)?)
}
