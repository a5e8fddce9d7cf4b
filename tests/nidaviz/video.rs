use std::process::Command;

use serde_json::json;

use crate::support::{Folder, assert_mentions, expect_status, messages, nida, pair, risp};

const RENDER: &str = "render net.json --input in.csv --ticks 20";

fn decode_png(folder: &Folder, name: &str) -> ((u32, u32), Vec<u8>) {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(folder.path(name)).unwrap())).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut rgba).unwrap();
    ((frame.width, frame.height), rgba)
}

fn tool(folder: &Folder, program: &str, words: &str) -> Vec<u8> {
    expect_status(Command::new(program).args(words.split(' ')).current_dir(folder.path(".")), 0).stdout
}

#[test]
fn two_seconds_at_120_fps_are_240_frames_of_tagged_h264() {
    let folder = Folder::with(&pair());
    let output = folder.succeeds(&format!("{RENDER} --size 213x121 --fps 120 --speed 10 --out v.mp4 --report r.json"));
    assert_mentions(&messages(&output), &["213x121", "214x122"]);
    assert_eq!(messages(&output).contains(&crate::support::gpu().name()), crate::support::gpu().is_software());
    let report = folder.report("r.json");
    assert_eq!(report["frames"], 240);
    assert_eq!(report["adapter"], crate::support::gpu().name());

    let probe = tool(&folder, "ffprobe", "-v error -count_frames -show_streams -of json v.mp4");
    let stream = &serde_json::from_slice::<serde_json::Value>(&probe).unwrap()["streams"][0];
    let expected = json!({
        "codec_name": "h264", "pix_fmt": "yuv420p", "width": 214, "height": 122, "r_frame_rate": "120/1",
        "nb_read_frames": "240", "color_space": "bt709", "color_primaries": "bt709",
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&stream[key], value, "{key}"));
    assert_eq!(folder.list("."), ["in.csv", "net.json", "r.json", "v.mp4"]);
}

#[test]
fn the_mp4_has_the_colours_of_the_png() {
    let folder = Folder::with(&pair());
    let moment = format!("{RENDER} --size 640x360 --scale 4 --from 15 --do 'charge_levels off'");
    folder.succeeds(&format!("{moment} --to 16 --speed 10 --out v.mp4"));
    folder.succeeds(&format!("{moment} --out s.png"));
    let video = tool(
        &folder,
        "ffmpeg",
        "-v error -i v.mp4 -frames:v 1 -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -",
    );
    let still = decode_png(&folder, "s.png").1;
    let is_red = |pixel: &[u8]| pixel[0] > 100 && pixel[1] < pixel[0] / 2;
    let is_ground = |pixel: &[u8]| pixel == &still[..4];
    for region in [&is_red as &dyn Fn(&[u8]) -> bool, &is_ground] {
        // Video keeps colour at half resolution, so it bleeds across an edge.
        let is_inside = |at: usize| {
            [0, 3, 3 * 640]
                .iter()
                .all(|step| region(&still[4 * (at - step)..][..4]) && region(&still[4 * (at + step)..][..4]))
        };
        let inside = (640 * 4..640 * 356).filter(|&at| is_inside(at));
        let pixels: Vec<_> = inside.map(|at| (&still[4 * at..], &video[4 * at..])).collect();
        assert!(pixels.len() > 300);
        for channel in 0..3 {
            let shift: f32 =
                pixels.iter().map(|(ours, theirs)| f32::from(theirs[channel]) - f32::from(ours[channel])).sum();
            assert!(
                (shift / pixels.len() as f32).abs() < 4.0,
                "channel {channel} is off by {}",
                shift / pixels.len() as f32
            );
        }
    }
}

#[test]
fn a_moment_has_the_same_pixels_in_every_output() {
    let folder = Folder::with(&pair());
    let common = format!("{RENDER} --size 853x481 --speed 3 --orbit 40 --from 2.2 --to 2.5");
    folder.succeeds(&format!("{common} --fps 30 --out slow/"));
    folder.succeeds(&format!("{common} --at 2.4 --out still.png"));
    let raw = folder.succeeds(&format!("{common} --fps 240 --out -")).stdout;
    let frames: Vec<_> = raw.chunks(853 * 481 * 4).collect();

    assert_eq!(folder.list("slow"), ["frame-000000.png", "frame-000001.png", "frame-000002.png"]);
    let (size, still) = decode_png(&folder, "still.png");
    assert_eq!((size, frames.len()), ((853, 481), 24));
    assert!(still == decode_png(&folder, "slow/frame-000002.png").1 && still == frames[16] && still != frames[15]);
    assert!(raw.chunks(4).all(|pixel| pixel[3] == 255));
}

#[test]
fn the_clock_is_in_the_frame() {
    let folder = Folder::with(&pair());
    let raw = folder.succeeds(&format!("{RENDER} --size 640x360 --from 15 --to 17 --speed 1 --fps 1 --out -")).stdout;
    let (first, second) = raw.split_at(640 * 360 * 4);
    let changed: Vec<_> =
        (0..first.len()).filter(|&at| first[at] != second[at]).map(|at| (at / 4 % 640, at / 4 / 640)).collect();
    assert!(!changed.is_empty() && changed.iter().all(|&(x, y)| x > 560 && y < 40));
}

#[test]
fn a_shorter_export_replaces_a_longer_one_and_nothing_else() {
    let folder = Folder::with(&pair());
    folder.succeeds(&format!("{RENDER} --size 64x36 --fps 1 --speed 4 --out frames/"));
    folder.write("frames/notes.txt", "mine");
    let output = folder.succeeds(&format!("{RENDER} --size 64x36 --fps 1 --speed 10 --out frames"));
    assert_mentions(&messages(&output), &["replaces the 5 frames"]);
    assert_eq!(folder.list("frames"), ["frame-000000.png", "frame-000001.png", "notes.txt"]);
}

#[test]
fn unusual_networks_are_drawn() {
    let mut far_ids = nida(&[[0.0; 3], [1e9, 0.0, 0.0]], json!([]));
    (far_ids["neurons"][1]["id"], far_ids["inputs"], far_ids["outputs"]) =
        (json!(4_000_000_000u32), json!([0]), json!([4_000_000_000u32]));
    let clumps = nida(&[[0.0; 3], [0.0, 0.0, 1e-3], [9.0, 0.0, 0.0], [9.0, 0.0, 1e-3]], json!([]));
    let noisy = risp(&[1.0, 1.0], &[(0, 1, 1.0, 1)], json!({"noisy_stddev": 1}));
    for (file, has_neurons) in [
        (nida(&[], json!([])), false),
        (nida(&[[5.0; 3]], json!([])), true),
        (far_ids, true),
        (clumps, true),
        (noisy, true),
    ] {
        let raw = Folder::with(&file).succeeds("render net.json --size 320x180 --at 0 --no-legend --out -").stdout;
        assert_eq!(raw[320 * 30 * 4..].chunks(4).any(|pixel| pixel[0] > 100), has_neurons, "{file}");
    }
}

#[test]
fn impossible_requests_are_refused_before_any_file_appears() {
    let folder = Folder::with(&pair());
    let refusals = [
        ("--out v.avi", 2, "FILE.mp4"),
        ("--out v.mp4 --fps 0", 2, "above 0"),
        ("--out v.mp4 --size 100", 2, "1920x1080"),
        ("--out v.mp4 --from 9 --to 3", 2, "--from 9"),
        ("--out v.mp4 --at 3", 2, "--at"),
        ("--out frames/ --at 3", 2, "--at"),
        ("--out v.mp4 --speed 1e-9", 1, "limit"),
        ("--out s.png --size 100000x100", 1, "limit"),
        ("--out absent/v.mp4", 1, "absent"),
        ("--out s.png --fire 1@6", 1, "1@5"),
    ];
    for (words, status, cause) in refusals {
        assert_mentions(&folder.fails(&format!("{RENDER} {words}"), status), &[cause]);
    }
    assert_mentions(&folder.fails("view net.json", 1), &["no display", "render"]);
    assert_eq!(folder.list("."), ["in.csv", "net.json"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_driver_names_the_package() {
    let folder = Folder::with(&pair());
    let mut command = folder.command("render net.json --out s.png");
    command.env("VK_DRIVER_FILES", folder.path("absent.json")).env("VK_ICD_FILENAMES", folder.path("absent.json"));
    assert_mentions(&messages(&expect_status(&mut command, 1)), &["mesa-vulkan-drivers"]);
}

#[test]
fn a_missing_encoder_names_the_way_out() {
    let folder = Folder::with(&pair());
    let without_encoder = |out, status| {
        expect_status(
            folder.command(&format!("{RENDER} --size 64x36 --fps 1 --out {out}")).env("PATH", folder.path(".")),
            status,
        )
    };
    assert_mentions(&messages(&without_encoder("v.mp4", 1)), &["apt install ffmpeg", "PNG"]);
    without_encoder("frames/", 0);
    assert_eq!(folder.list("."), ["frames", "in.csv", "net.json"]);
}

#[cfg(unix)]
#[test]
fn an_encoder_that_floods_and_dies_is_quoted_and_leaves_the_earlier_video() {
    let folder = Folder::with(&pair());
    let script =
        "#!/bin/sh\nyes chatter | head -c 3000000 >&2\nhead -c 2304000 >/dev/null\necho out of cheese >&2\nexit 3\n";
    folder.write("script", script);
    // A file that this process has had open for writing could still be open in a sibling test's child, and refuse to run.
    tool(&folder, "install", "script ffmpeg");
    folder.write("v.mp4", "earlier");
    let path = format!("{}:{}", folder.path(".").display(), std::env::var("PATH").unwrap());
    let output = expect_status(folder.command(&format!("{RENDER} --size 320x180 --out v.mp4")).env("PATH", path), 1);
    assert_mentions(&messages(&output), &["ffmpeg failed", "out of cheese"]);
    assert!(output.stderr.len() < 3000);
    assert_eq!(folder.read("v.mp4"), "earlier");
    assert_eq!(folder.list("."), ["ffmpeg", "in.csv", "net.json", "script", "v.mp4"]);
}

#[cfg(unix)]
#[test]
fn two_signals_at_once_cancel_and_leave_the_earlier_video() {
    let folder = Folder::with(&pair());
    folder.write("v.mp4", "earlier");
    let before = folder.list(".");
    let mut command = folder.command(&format!("{RENDER} --size 320x180 --speed 0.05 --out v.mp4"));
    let mut render = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    while folder.list(".") == before && render.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    // Two of one kind could arrive as one.
    expect_status(Command::new("sh").args(["-c", &format!("kill -INT {0}; kill -TERM {0}", render.id())]), 0);
    let output = render.wait_with_output().unwrap();
    assert_mentions(&messages(&output), &["cancelled"]);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(folder.read("v.mp4"), "earlier");
    assert_eq!(folder.list("."), before);
}

#[test]
fn webm_and_gif_have_every_frame() {
    let folder = Folder::with(&pair());
    for (name, codec, frames) in [("v.webm", "vp9", "60"), ("v.gif", "gif", "25")] {
        folder.succeeds(&format!("{RENDER} --size 213x121 --speed 20 --out {name}"));
        let probe = tool(&folder, "ffprobe", &format!("-v error -count_frames -show_streams -of json {name}"));
        let stream = &serde_json::from_slice::<serde_json::Value>(&probe).unwrap()["streams"][0];
        assert_eq!((&stream["codec_name"], &stream["nb_read_frames"]), (&json!(codec), &json!(frames)));
    }
    for (words, cause) in
        [("v.gif --fps 60", "50 frames"), ("v.gif --speed 0.1", "limit"), ("v.mp4 --transparent", "PNG")]
    {
        assert_mentions(&folder.fails(&format!("{RENDER} --out {words}"), 2), &[cause]);
    }
}

#[test]
fn a_transparent_still_laid_on_its_ground_is_the_opaque_one() {
    let folder = Folder::with(&pair());
    for (palette, layout) in [("dark", "network"), ("print", "reading")] {
        let still =
            format!("{RENDER} --size 640x360 --at 4.9 --scale 3 --palette {palette} --layout {layout} --no-legend");
        folder.succeeds(&format!("{still} --out opaque.png"));
        folder.succeeds(&format!("{still} --transparent --out clear.png"));
        let (opaque, clear) = (decode_png(&folder, "opaque.png").1, decode_png(&folder, "clear.png").1);
        let share =
            |wanted: fn(u8) -> bool| clear.chunks(4).filter(|pixel| wanted(pixel[3])).count() as f32 / (640.0 * 360.0);
        assert!(
            share(|alpha| alpha == 0) > 0.6
                && share(|alpha| alpha == 255) > 0.002
                && share(|alpha| alpha % 255 > 0) > 0.01
        );
        for (seen, own) in opaque.chunks(4).zip(clear.chunks(4)) {
            let laid = |at: usize| {
                (f32::from(own[at]) - f32::from(opaque[at])) * f32::from(own[3]) / 255.0 + f32::from(opaque[at])
            };
            assert!((0..3).all(|at| (laid(at) - f32::from(seen[at])).abs() < 2.5), "{own:?} for {seen:?}");
        }
    }
}

#[test]
fn a_still_can_be_8k() {
    let raw = Folder::with(&pair()).succeeds(&format!("{RENDER} --size 7680x4320 --at 9 --out -")).stdout;
    assert_eq!(raw.len(), 7680 * 4320 * 4);
    let (top, bottom) = raw.split_at(raw.len() / 2);
    assert!([top, bottom].iter().all(|half| half.chunks(4 * 97).filter(|pixel| pixel[0] > 100).count() > 100));
}

#[test]
fn a_script_gives_a_moment_the_same_pixels_at_any_rate() {
    let folder = Folder::with(&pair());
    folder.write("other.csv", "tick,neuron\n2,0\n");
    let script = "nidaviz-script 1\n0 speed 9\n0 camera yaw=0\n0.1 add_run\n0.1 input other.csv\n0.1 layout reading\n\
        0.15 caption \"Two runs\"\n0.5 camera yaw=70 zoom=1.5\n0.5 end\n";
    folder.write("talk.nvscript", script);
    let common = format!("{RENDER} --size 427x241 --script talk.nvscript --out -");
    let [slow, fast, still] = ["--fps 30", "--fps 240 --from 0.3", "--at 0.4"]
        .map(|words| folder.succeeds(&format!("{common} {words}")).stdout);
    let [slow, fast]: [Vec<_>; 2] = [&slow, &fast].map(|raw| raw.chunks(427 * 241 * 4).collect());
    assert_eq!((slow.len(), fast.len()), (15, 48));
    assert!(slow[12] == still && fast[24] == still && fast[25] != still);
}

#[test]
fn a_faulty_script_is_refused_before_any_frame() {
    let folder = Folder::with(&pair());
    folder.write("talk.nvscript", "nidaviz-script 1\n0 play\n90 trace fire=1@6\n");
    assert_mentions(
        &folder.fails(&format!("{RENDER} --script talk.nvscript --out v.mp4"), 1),
        &["talk.nvscript", "line 3", "1@5"],
    );
    assert_mentions(&folder.fails("render talk.nvscript --out v.mp4", 1), &["--script"]);
    assert_mentions(
        &folder.fails(&format!("{RENDER} --script talk.nvscript --out s.png --report talk.nvscript"), 1),
        &["input"],
    );
    assert_eq!(folder.list("."), ["in.csv", "net.json", "talk.nvscript"]);
}

#[test]
fn names_in_other_scripts_are_drawn_in_their_own_letters() {
    let title = |name: &str| {
        let mut file = pair();
        file["name"] = json!(name);
        Folder::with(&file).succeeds("render net.json --size 320x180 --at 0 --out -").stdout
    };
    // The built-in font has neither of these Hebrew words, and would draw both as the same row of boxes.
    assert!(title("רשת") != title("עצב"));
}
