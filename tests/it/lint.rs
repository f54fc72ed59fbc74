//! Warnings, as the commands show them. The wording is in `src/program/tests`.

use crate::support::Folder;

#[test]
fn other_commands_show_the_warnings_too_and_go_on() {
    let folder = Folder::new().file("idle.rules", "var spare = 0");
    for command in ["run idle.rules path:2 --seed 1", "estimate idle.rules path:2 --seed 1", "exact idle.rules path:2"]
    {
        folder.rewrite(command).expect(0).says("`spare` is never read");
    }
}

#[test]
fn warnings_follow_the_flags() {
    let folder = Folder::new()
        .file("wake.rules", "labels Asleep, Root, Awake policy clocks rule Wake: v:Root rate 2 => v:Awake");
    let run = |flags| folder.rewrite(&format!("run wake.rules path:2 --seed 1 {flags}")).expect(0);
    run("").says("`Root` is never reached").says("`Wake` can never fire");
    assert_eq!(run("--label Root=0").stderr, "");
    run("--label Root=0 --policy leaves").says("policy `leaves` ignores the `rate` of rule `Wake`");
}
