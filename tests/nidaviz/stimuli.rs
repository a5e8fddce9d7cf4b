use nidaviz::formats::parse_stimulus;
use serde_json::json;

use crate::support::{assert_mentions, fires, network, pair, risp, simulate};

#[test]
fn tables_as_people_save_them_read_like_a_clean_one() {
    let network = network(&pair());
    let clean = parse_stimulus(b"tick,neuron,value\n3,0,0.5\n12,1,-1\n", &network).unwrap();
    assert_eq!(clean.trials()[0].pulses().len(), 2);
    let utf16: Vec<u8> =
        "\u{feff}tick\tneuron\tvalue\r\n3\t0\t0.5\r\n12\t1\t-1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [&[u8]; 14] = [
        b"\xef\xbb\xbftick,neuron,value\r\n3,0,0.5\r\n12,1,-1",
        b"tick,neuron,value\r3,0,0.5\r12,1,-1\r",
        b"Tick;Neuron;Value\n3;0;0,5\n;;\n12;1;-1\n",
        b"\"value\", \"tick\", \"neuron\"\n\"-1\", \"12\", \"1\"\n\n0.5 , 3 , 0\n",
        b",tick,neuron,value\n0,3.0,0.0,0.5\n1,12.0,1.0,-1.0\n",
        b"# tick neuron value\n3.000e+00 0.000e+00 5.000e-01\n1.200e+01 1.000e+00 -1.000e+00\n",
        b"# tick,neuron,value\n3,0,0.5\n# a note\n12,1,-1\n",
        b"Run 3: pulses by tick and neuron\n\ntick,neuron,value\n3,0,0.5\n12,1,-1\n",
        b"tick  neuron  value\n   3       0    0.5\n  12       1     -1\n",
        b"tick,neuron,value,note\n3,0,0.5,\"one, or\ntwo\"\n12,1,-1,\n",
        b"sep=;\ntick;neuron;value;\n3;0;.5;\n12;1;-1;\n",
        b"# tick,neuron,value\ntick,neuron,value\n3,0,0.5\n12,1,-1\n",
        b"2026 12 31, run 4\ntick,neuron,value\n3,0,0.5\n12,1,-1\n",
        &utf16,
    ];
    for file in saved {
        assert_eq!(parse_stimulus(file, &network).as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn a_bad_stimulus_is_refused_with_its_line_and_cause() {
    let network = network(&risp(&[1.0, 1.0], &[], json!({})));
    let refusals: [(&str, &[&str]); 24] = [
        ("", &["empty"]),
        ("0,0,1\n", &["header", "\"0,0,1\""]),
        ("tick,neuron,vlaue\n0,0,1\n", &["line 1", "\"vlaue\""]),
        ("tick,neuron,tick\n0,0,1\n", &["\"tick\"", "repeated"]),
        ("trial,tick,neuron,value\n0,0,0,1\n", &["trial", "CA"]),
        ("title\r\ntick,neuron\r\n0,0\r\n\r\n-1,0\r\n", &["line 5", "-1"]),
        ("tick,neuron\n1.5,0\n", &["line 2", "1.5"]),
        ("tick,neuron\n1e10,0\n", &["line 2", "10000000000"]),
        ("tick,neuron,value\n0,0,NaN\n", &["line 2", "NaN"]),
        ("tick,neuron,value\n0,0,\n", &["line 2", "value is missing"]),
        ("tick,neuron,value\n0,0,0,5\n", &["line 2", "4 cells"]),
        ("tick,neuron\n0,1\n", &["line 2", "neuron 1 is not an input"]),
        ("tick,neuron\n0,9\n", &["line 2", "id 9"]),
        ("tick;neuron\n1.000;0\n", &["\"1.000\"", "thousands"]),
        ("AS 0 0 1\nJUMP 3\n", &["line 2", "\"JUMP\""]),
        ("0,0\ntick,neuron\n1,0\n", &["line 1", "above the header"]),
        ("tick,neuron,value,note\n0,0,1,\"first\n1,0,1,\n", &["line 2", "quote"]),
        ("tick,neuron\n# burst,\"strong\n1,0\n", &["line 2", "quote"]),
        ("SA 0 0 1\nRUN 5\n", &["line 1", "\"SA\""]),
        ("AS 0 0\n", &["line 1", "triples"]),
        ("AS 0 0 2\n", &["line 1", "ASV"]),
        ("RUN 5\r\nAS 0 -1 1\r\n", &["line 2", "-1"]),
        ("ASR 0 012\n", &["\"012\""]),
        ("RUN 2000000000\nRUN 1\n", &["line 2", "limit"]),
    ];
    for (file, words) in refusals {
        assert_mentions(&parse_stimulus(file.as_bytes(), &network).unwrap_err().to_string(), words);
    }
}

#[test]
fn a_raster_a_list_and_a_table_give_the_same_fires() {
    let chain = risp(&[1.0, 1.0], &[(0, 1, 1.0, 2)], json!({}));
    let forms = [
        "tick,neuron\n0,0\n2,0\n5,0\n",
        "ASR 0 101001\nRUN 9\n",
        "# tick neuron value\nML\n{\n\"RUN\": 1\n}\nas 0 0 1 0 2 1 # two\nrun 4\nOC\nASV 0 1 1\nRSC 5 0\nQ\nASR 0 1\nRUN 9",
    ];
    for stimulus in forms {
        assert_eq!(fires(&simulate(&chain, stimulus, None)), "0,0 2,0 2,1 4,1 5,0 7,1", "{stimulus}");
    }
}

#[test]
fn script_values_follow_the_processor() {
    let values = |params, script: &str| -> Vec<f64> {
        let stimulus = parse_stimulus(script.as_bytes(), &network(&risp(&[1.0], &[], params))).unwrap();
        stimulus.trials()[0].pulses().iter().map(|pulse| pulse.value).collect()
    };
    let script = "AS 0 0 0.5 0 1 1\nASV 0 2 1\nRUN 3";
    assert_eq!(values(json!({"max_weight": 7}), script), [3.5, 7.0, 1.0]);
    assert_eq!(values(json!({"spike_value_factor": 5, "discrete": true}), script), [2.0, 5.0, 1.0]);
    assert_eq!(values(json!({"weights": [-1, 2, 4, 8], "inputs_from_weights": true}), script), [4.0, 8.0, 2.0]);
    let inclusive = risp(&[1.0], &[], json!({"run_time_inclusive": true}));
    assert_eq!(fires(&simulate(&inclusive, "RUN 3\nAS 0 0 1\nRUN 0", None)), "4,0");
}
