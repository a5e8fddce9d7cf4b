use serde_json::json;

use crate::support::{Folder, assert_mentions, messages, nida, pair};

#[test]
fn run_writes_fires_events_and_a_report() {
    let folder = Folder::with(&pair());
    let output = folder.succeeds("run net.json --input in.csv --fires f.csv --events e.csv --report r.json");
    assert!(output.stdout.is_empty());
    assert_eq!(folder.read("f.csv"), "tick,neuron\n0,0\n5,1\n");
    assert_eq!(
        folder.read("e.csv"),
        "trial,tick,event,neuron,source,sent,value\n0,0,pulse,0,,,1.0\n0,0,fire,0,,,\n0,5,charge,1,0,0,1.0\n0,5,fire,1,,,\n"
    );
    let report = folder.report("r.json");
    assert_eq!((&report["fires"], &report["charge_events"]), (&json!(2), &json!(1)));
    assert!(report["load_seconds"].is_f64() && report["simulate_seconds"].is_f64());

    folder.succeeds("run net.json --input in.csv --events e.jsonl");
    let arrival: serde_json::Value = serde_json::from_str(folder.read("e.jsonl").lines().nth(2).unwrap()).unwrap();
    assert_eq!(
        arrival,
        json!({"trial": 0, "tick": 5, "event": "charge", "neuron": 1, "source": 0, "sent": 0, "value": 1.0})
    );
}

#[test]
fn a_silenced_neuron_never_fires() {
    let folder = Folder::with(&pair());
    assert_eq!(folder.succeeds("run net.json --input in.csv --silence 1 --fires -").stdout, b"tick,neuron\n0,0\n");
    assert_mentions(&folder.fails("run net.json --silence 9", 1), &["silence", "9"]);
}

#[test]
fn reaching_the_default_length_is_announced() {
    let folder = Folder::with(&nida(&[[0.0; 3]], json!([{"from": 0, "to": 0, "weight": 1}])));
    assert_mentions(&messages(&folder.succeeds("run net.json --input in.csv")), &["still active", "10000", "--ticks"]);
}

#[test]
fn trace_writes_the_path_and_keeps_names_as_text() {
    let mut file = pair();
    file["neurons"][1]["name"] = json!("say \"hi\" \\N &lt;");
    let folder = Folder::with(&file);
    folder.write("in.csv", "tick,neuron\n0,0\n20,0\n40,0\n");
    folder.succeeds("trace net.json --input in.csv --fire 1@5 --fire 1@45 --fires f.csv --graph g.dot --report r.json");
    assert_eq!(folder.read("f.csv"), "tick,neuron\n0,0\n5,1\n40,0\n45,1\n");
    assert_eq!(folder.report("r.json")["fires"], 4);
    assert_mentions(
        &folder.read("g.dot"),
        &[r#""0@40" -> "1@45""#, r#"pulse0 -> "0@0""#, r#"say \"hi\" \\N &amp;lt;"#],
    );
    assert_mentions(&folder.fails("trace net.json --input in.csv --fire 1@30", 1), &["1@25 and 1@45"]);
}

#[test]
fn trace_stays_within_its_trial() {
    let folder = Folder::with(&pair());
    folder.write("script.txt", "ASV 0 0 1\nRUN 9\nCA\nASV 1 5 1\nRUN 9\n");
    assert_eq!(
        folder.succeeds("trace net.json --input script.txt --trial 1 --fire 1@5").stdout,
        b"trial,tick,neuron\n1,5,1\n"
    );
    assert_mentions(&folder.fails("trace net.json --input script.txt --trial 2 --fire 1@5", 1), &["no trial 2"]);
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::with(&pair());
    for words in ["run", "fly net.json", "run net.json --ticks many", "trace net.json", "trace net.json --fire 7"] {
        assert_mentions(&folder.fails(words, 2), &["error"]);
    }
}

#[test]
fn a_command_that_fails_leaves_every_file_as_it_was() {
    let folder = Folder::with(&pair());
    folder.write("f.csv", "earlier");
    folder.write("bad.csv", "tick,neuron\n-1,0\n");
    let refusals = [
        ("run net.json --input bad.csv --fires f.csv", "bad.csv"),
        ("run net.json --input in.csv --fires f.csv --out absent/r.nvrec", "absent"),
        ("run net.json --input in.csv --fires ./in.csv", "an input"),
        ("run net.json --input in.csv --out net.json", "an input"),
        ("run net.json --input in.csv --fires f.csv --events ./f.csv", "two outputs"),
        ("run net.json --input in.csv --fires - --report -", "two outputs"),
    ];
    for (words, cause) in refusals {
        assert_mentions(&folder.fails(words, 1), &[cause]);
    }
    assert_eq!(folder.list("."), ["bad.csv", "f.csv", "in.csv", "net.json"]);
    assert_eq!([folder.read("f.csv"), folder.read("in.csv")], ["earlier", "tick,neuron\n0,0\n"]);
}

#[test]
fn a_write_that_fails_half_way_keeps_the_earlier_file() {
    let folder = Folder::with(&pair());
    let half =
        |out: &mut dyn std::io::Write| out.write_all(&[0; 1 << 20]).and(Err(std::io::ErrorKind::StorageFull.into()));
    assert!(nidaviz::formats::output::write_whole(&folder.path("net.json"), half).is_err());
    assert_eq!(folder.list("."), ["in.csv", "net.json"]);
    assert_eq!(folder.read("net.json"), pair().to_string());
}

#[cfg(unix)]
#[test]
fn an_output_is_written_through_a_link() {
    let folder = Folder::with(&pair());
    folder.write("real.csv", "earlier");
    std::os::unix::fs::symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.succeeds("run net.json --fires link.csv");
    assert_eq!(folder.read("real.csv"), "tick,neuron\n");
}

#[cfg(target_os = "linux")]
#[test]
fn dev_stdout_appends_to_a_redirected_log() {
    let folder = Folder::with(&pair());
    folder.write("all.log", "earlier\n");
    let log = std::fs::File::options().append(true).open(folder.path("all.log")).unwrap();
    crate::support::expect_status(folder.command("run net.json --fires /dev/stdout").stdout(log), 0);
    assert_eq!(folder.read("all.log"), "earlier\ntick,neuron\n");
}
