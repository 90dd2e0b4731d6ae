use crate::{Folder, repository};

#[test]
fn every_example_in_the_help_runs_as_it_is_written() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.file("examples")).unwrap();
    for file in std::fs::read_dir(repository().join("examples")).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.file("examples").join(file.file_name())).unwrap();
    }
    let overview = folder.run("--help").out;
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"simulate"));
    for command in commands.into_iter().filter(|command| *command != "help").chain([""]) {
        let help = folder.run(&format!("{command} --help")).out;
        let examples: Vec<_> =
            help.lines().filter_map(|line| line.strip_prefix("  wayfare ")).collect();
        assert!(!examples.is_empty(), "{command} has no example");
        for example in examples {
            let outcome = folder.run(&example.replace('\'', ""));
            let is_clean = !outcome.err.contains("warning") && !outcome.out.contains("partial:");
            assert!(outcome.status == 0 && is_clean, "{example}: {}", outcome.err);
        }
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::with(&[]).run(&format!("completions {shell}")).out;
        assert!(script.contains("simulate") && script.contains("max-distance"), "{shell}");
    }
}
