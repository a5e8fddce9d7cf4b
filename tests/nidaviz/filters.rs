//! What the rules, the filters and the encodings do to the picture, and that picking agrees with it.

use glam::{UVec2, Vec2, Vec3};
use nidaviz::render::DetailMode;
use nidaviz::scene::{Element, ElementName, PaletteName, Scene};
use serde_json::json;

use crate::photographer::{Photographer, Picture};
use crate::scene::{example, neuron, pixel_of, said};
use crate::support::{nida, simulate};

const SIZE: UVec2 = UVec2::new(853, 481);
const ELEMENTS: [&str; 8] = ["0", "1", "2", "3", "4", "0>2", "1>2", "3>4"];

/// 0 fires at ticks 0, 10 and 20 and excites 2, which 1 inhibits at tick 4 and so never fires. 3 and 4 stay idle.
fn scene() -> Scene {
    let positions = [[0.0, 3.0, 0.0], [0.0, -3.0, 0.0], [6.0, 0.0, 0.0], [12.0, 3.0, 0.0], [12.0, -3.0, 0.0]];
    let synapses = json!([
        {"from": 0, "to": 2, "weight": 0.45, "delay": 5}, {"from": 1, "to": 2, "weight": -0.9, "delay": 2}, {"from": 3, "to": 4, "weight": 1},
    ]);
    let mut file = nida(&positions, synapses);
    file["inputs"] = json!([0, 1]);
    Scene::new(simulate(&file, "tick,neuron\n0,0\n10,0\n20,0\n2,1", Some(100)))
}

fn element(scene: &Scene, name: &str) -> Element {
    nidaviz::scene::search(scene.network(), name, 1)[0]
}

fn strength(picture: &Picture, element: Element) -> f32 {
    picture.of(element).distance(picture.ground())
}

/// For each element, `#` if it is drawn in full, `.` if as a ghost, and a space if not at all.
fn sketch(photographer: &mut Photographer, commands: &str) -> String {
    let (scene, plain) = (scene(), "scale 2; charge_points off");
    let full = photographer.take(&scene, &said(&format!("{plain}; visibility full; seek 90")));
    let picture = photographer.take(&scene, &said(&format!("{plain}; {commands}")));
    let mark = |name| {
        let (element, projection) = (element(&scene, name), picture.projection());
        let share = strength(&picture, element) / strength(&full, element);
        let is_picked =
            picture.scene.pick(&projection, pixel_of(&picture.scene, &projection, element)) == Some(element);
        assert_eq!(is_picked, share > 0.0, "{name} after {commands}");
        if share == 0.0 {
            ' '
        } else if share < 0.6 {
            '.'
        } else {
            '#'
        }
    };
    ELEMENTS.map(mark).into_iter().collect()
}

#[test]
fn rules_and_filters_show_what_they_say() {
    let cases = [
        ("seek 90", "##...##."),
        ("seek 90; rule keep", "........"),
        ("seek 90; rule keep; ghost_opacity 0.8", "########"),
        ("rule hide-idle; seek 90", "...  .. "),
        ("rule hide-idle; visibility full; seek 90", "###  ## "),
        ("visibility invisible; seek 90", "##.  ## "),
        ("rule fade; fade_after 10; seek 8", "##...##."),
        ("rule fade; fade_after 10; seek 28", "#....#.."),
        ("rule fade; fade_after 10; seek 90", "........"),
        ("rule fade; fade_after 10; visibility invisible; seek 28", "#    #  "),
        ("rule fade; fade_after 10; visibility full; seek 8", "########"),
        ("rule fade; fade_after 10; visibility full; seek 28", "#....#.."),
        ("visibility full; seek 90; only_busy more_than=0", "##      "),
        ("visibility full; seek 90; only_busy more_than=2 from=0 to=20", "#       "),
        ("visibility full; seek 90; only_busy more_than=2 from=1 to=20", "        "),
        ("visibility full; seek 7; only_recent 6", " #      "),
        ("visibility full; seek 25; only_recent 6", "#       "),
        ("visibility full; seek 90; synapses excitatory", "###### #"),
        ("visibility full; seek 90; synapses inhibitory", "##### # "),
        ("visibility full; seek 90; toggle element=0 visible=off", " #### ##"),
        ("visibility full; seek 90; toggle element=0 visible=off neighbours=on", " # ##  #"),
        ("visibility full; seek 90; toggle element=3>4 visible=off; clear_toggles", "########"),
        ("visibility invisible; rule keep; seek 90; toggle element=3 visible=on", "   #    "),
        ("visibility invisible; rule keep; seek 90; toggle element=2 visible=on neighbours=on", "###  ## "),
        ("visibility full; seek 90; slab axis=x at=0.4 thickness=0.5", "  #  ## "),
        ("visibility full; seek 90; slab axis=y at=1 thickness=0.3", "#  #    "),
    ];
    let mut photographer = Photographer::new(SIZE);
    for mode in [DetailMode::Impostors, DetailMode::Splats] {
        photographer.0.renderer.detail_mode = mode;
        for (commands, expected) in cases {
            assert_eq!(sketch(&mut photographer, commands), expected, "{commands} as {mode:?}");
        }
    }
}

#[test]
fn a_hidden_synapse_carries_no_charge_point() {
    let mut photographer = Photographer::new(SIZE);
    for commands in ["synapses inhibitory", "only_recent 5", "slab axis=x at=1 thickness=0.1"] {
        let [with, without] = ["on", "off"]
            .map(|on| photographer.take(&scene(), &said(&format!("seek 12.5; {commands}; charge_points {on}"))));
        assert!(with.rgba == without.rgba, "{commands}");
    }
}

#[test]
fn saturation_shows_charge_and_a_collar_shows_inhibition() {
    let (scene, mut photographer) = (scene(), Photographer::new(SIZE));
    let mut look = |tick: f64| {
        let picture =
            photographer.take(&scene, &said(&format!("visibility full; scale 2; charge_levels on; seek {tick}")));
        let (projection, held) = (picture.projection(), neuron(&scene, 2));
        let radius = projection.size_at(picture.scene.radius_of(held), scene.view().camera.distance);
        let beside = picture.at(pixel_of(&scene, &projection, Element::Neuron(held)) + Vec2::X * 1.2 * radius);
        (picture.of_neuron(2).max_element() - picture.of_neuron(2).min_element(), beside.x > 150.0 && beside.z < 80.0)
    };
    // Its charge is 0, then -0.9, -0.45, 0 and 0.45 of a threshold of 0.5.
    let [empty, lowest, low, back, high] = [1.0, 4.0, 8.0, 18.0, 30.0].map(&mut look);
    assert!(
        lowest.0 < low.0 && low.0 < empty.0 && empty == back && high.0 > 1.5 * empty.0,
        "{lowest:?} {low:?} {empty:?} {high:?}"
    );
    assert_eq!([empty, lowest, low, high].map(|seen| seen.1), [false, true, true, false]);
}

#[test]
fn levels_and_fades_look_the_same_however_a_moment_is_reached() {
    let (scene, look) = (example("Waves"), "charge_levels on; rule fade; only_recent 30; slab");
    let at = |tick: f64| said(&format!("{look}; seek {tick}"));
    let size = UVec2::new(320, 180);
    let (expected, mut photographer) = (Photographer::new(size).take(&scene, &at(90.7)).rgba, Photographer::new(size));
    for detour in [89.5, 200.0, 3.0] {
        photographer.take(&scene, &at(detour));
        assert!(photographer.take(&scene, &at(90.7)).rgba == expected, "after tick {detour}");
    }
}

#[test]
fn a_placeholder_has_its_kinds_colour_and_lights_with_its_fires() {
    let (scene, mut photographer) = (example("Agent"), Photographer::new(SIZE));
    let cube = |name: &str| ElementName::Subnetwork(name.into()).find(scene.network()).unwrap();
    let first_fire = scene.fire_ticks(neuron(&scene, 100))[0];
    for palette in ["dark", "print", "colour-blind"] {
        let [rest, lit] =
            [0, first_fire].map(|tick| photographer.take(&scene, &said(&format!("palette {palette}; seek {tick}"))));
        let hue = |colour: Vec3| colour - colour.min_element();
        for (kind, name) in ["fear right", "curiosity left"].into_iter().enumerate() {
            let ink = Vec3::from_array(rest.scene.view().palette.colours().kind(kind).map(f32::from));
            assert!(hue(rest.of(cube(name))).angle_between(hue(ink)) < 0.2, "{name} in {palette}");
        }
        assert!(lit.of(cube("fear left")).length() > rest.of(cube("fear left")).length() + 15.0, "{palette}");
        assert_eq!(lit.of(cube("fear right")), rest.of(cube("fear right")));
    }
}

#[test]
fn the_colour_blind_palette_stays_distinct_without_red_or_green_cones() {
    // Viénot, Brettel and Mollon's projections of linear light, for protanopia and deuteranopia.
    let projections = [[0.11238, 0.88762, 0.004], [0.29275, 0.70725, -0.02234]];
    let palette = PaletteName::ColourBlind.colours();
    for [red, green, blue] in projections {
        let seen = |ink: [u8; 3]| {
            let [r, g, b] = ink.map(egui::ecolor::linear_f32_from_gamma_u8);
            let yellow = red * r + green * g;
            Vec3::new(yellow, yellow, (b + blue * (r - g)).max(0.0)).powf(1.0 / 2.2)
        };
        let pairs = [
            (palette.input, palette.hidden),
            (palette.input, palette.output),
            (palette.hidden, palette.output),
            (palette.excitatory, palette.inhibitory),
        ];
        assert!(pairs.iter().all(|&(a, b)| seen(a).distance(seen(b)) > 0.35));
    }
}

#[test]
fn a_note_is_drawn_and_goes_with_its_element() {
    let mut photographer = Photographer::new(SIZE);
    let mut take = |commands: &str| photographer.take(&scene(), &said(commands)).rgba;
    let (note, hide) = ("note element=2 text=\"held down\"", "toggle element=2 visible=off");
    assert!(take(note) != take("") && take(&format!("{note}; {hide}")) == take(hide));
}
