//! Runs the real binary on a folder of conformance cases; `docs/development.md` describes its layout.

use std::path::{Path, PathBuf};

use crate::support::{Folder, expect_status, pair};

fn cases_in(folder: &Path) -> Vec<PathBuf> {
    if folder.join("network.json").exists() {
        return vec![folder.to_owned()];
    }
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_dir()).flat_map(|path| cases_in(&path)).collect()
}

fn check(case: &Path, words: &str, expected: &str) {
    let output = expect_status(Folder::with(&pair()).command(words).args(["--fires", "-"]).current_dir(case), 0);
    assert!(output.stdout == std::fs::read(case.join(expected)).unwrap(), "{}: {words}", case.display());
}

#[test]
#[ignore = "set NIDAVIZ_CASES to a folder of cases and run scripts/test"]
fn every_case_gives_the_expected_fires() {
    let root = std::env::var_os("NIDAVIZ_CASES").expect("NIDAVIZ_CASES names the folder of cases");
    let (mut tables, mut scripts, mut traces) = (0, 0, 0);
    for case in cases_in(root.as_ref()) {
        if case.join("script.txt").exists() {
            check(&case, "run network.json --input script.txt", "fires.csv");
            scripts += 1;
        }
        let Ok(ticks) = std::fs::read_to_string(case.join("ticks")) else { continue };
        let source = format!("network.json --input input.csv --ticks {ticks}");
        check(&case, &format!("run {source}"), "fires.csv");
        tables += 1;
        for name in case.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
            if let ["trace", fire, direction, causes] = name.trim_end_matches(".csv").split('-').collect::<Vec<_>>()[..]
            {
                check(&case, &format!("trace {source} --fire {fire} --direction {direction} --causes {causes}"), &name);
                traces += 1;
            }
        }
    }
    assert!(tables > 0 && scripts > 0 && traces > 0, "found {tables} tables, {scripts} scripts and {traces} traces");
}
