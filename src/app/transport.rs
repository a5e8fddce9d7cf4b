//! The buttons above the timeline.

use egui::{Button, DragValue, Slider, SliderClamping, Ui};

use super::style::number;
use super::tabs::Desk;
use crate::scene::{Command, Scene};

pub(super) fn toggled_loop(scene: &Scene) -> Command {
    let span = scene.video_span();
    Command::Loop((scene.playback().looped.is_none() && !span.is_empty()).then_some([span.start, span.end]))
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let (scene, playback) = (desk.scene, desk.scene.playback());
    ui.horizontal(|ui| {
        let (play, toggle) = if playback.playing { ("Pause", Command::Pause) } else { ("Play", Command::Play) };
        let is_reversing = playback.playing && playback.backward;
        let reverse = if is_reversing { Command::Play } else { Command::PlayBackward };
        let groups: [&[_]; 3] = [
            &[
                (play, "Space", toggle, true),
                ("Reverse", "Play backward (B)", reverse, is_reversing),
                ("Loop", "L, or Shift + drag on the timeline", toggled_loop(scene), playback.looped.is_some()),
            ],
            &[
                ("Reset", "Home", Command::Reset, false),
                ("Back", "One tick back (Left)", Command::Step { ticks: -1 }, false),
                ("Step", "One tick on (Right)", Command::Step { ticks: 1 }, false),
            ],
            &[
                ("Previous fire", "Of the selection, or else of an output (P)", Command::PreviousFire, false),
                ("Next fire", "Of the selection, or else of an output (N)", Command::NextFire, false),
            ],
        ];
        ui.spacing_mut().item_spacing.x = 2.0;
        for group in groups {
            for (name, hint, command, is_on) in group {
                let button = ui.add(
                    Button::new(*name).selected(*is_on).min_size([if *name == play { 56.0 } else { 0.0 }, 22.0].into()),
                );
                desk.send(button.on_hover_text(*hint).clicked().then(|| command.clone()));
            }
            ui.add_space(10.0);
        }

        ui.spacing_mut().item_spacing.x = 6.0;
        ui.add_space(4.0);
        let (name, mut tick) = (ui.weak("Tick"), playback.reading());
        let clock = DragValue::new(&mut tick)
            .range(0.0..=playback.end)
            .clamp_existing_to_range(false)
            .speed(0.05)
            .fixed_decimals(1);
        desk.send(ui.add_sized([72.0, 22.0], clock).labelled_by(name.id).changed().then_some(Command::Seek { tick }));

        ui.add_space(10.0);
        let (name, mut speed) = (ui.weak("Speed"), playback.speed);
        let natural = scene.activity().natural_speed;
        let slider =
            Slider::new(&mut speed, natural / 20.0..=natural * 200.0).logarithmic(true).clamping(SliderClamping::Never);
        let slider = slider
            .custom_formatter(|speed, _| ((speed * 100.0).round() / 100.0).to_string())
            .suffix(if playback.speed == 1.0 { " tick/s" } else { " ticks/s" });
        ui.spacing_mut().slider_width = (ui.available_width() - 120.0).clamp(50.0, 130.0);
        desk.send(ui.add(slider).labelled_by(name.id).changed().then_some(Command::Speed { ticks_per_second: speed }));
    });
}

/// The fields that only some runs need.
pub(super) fn show_extras(ui: &mut Ui, desk: &mut Desk) {
    let (scene, playback) = (desk.scene, desk.scene.playback());
    if let Some([from, to]) = playback.looped {
        ui.add_space(14.0);
        let first = number(ui, "Loop from", from, 0.0..=(to - 0.5).max(0.0)).map(|from| [from, to]);
        let last = number(ui, "to", to, from + 0.5..=playback.end.max(from + 0.5)).map(|to| [from, to]);
        desk.send(first.or(last).map(|range| Command::Loop(Some(range))));
    }
    if let last @ 1.. = scene.run().trials.len() - 1 {
        ui.add_space(14.0);
        let (name, mut trial) = (ui.weak("Trial"), scene.trial_number());
        let slider = ui.add(Slider::new(&mut trial, 0..=last).suffix(format!(" of 0–{last}")));
        desk.send(slider.labelled_by(name.id).changed().then_some(Command::Trial(trial)));
    }
}
