//! The buttons above the timeline.

use egui::{Button, DragValue, Slider, SliderClamping, Ui};

use crate::scene::{Command, Scene};

pub(super) fn show(ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
    let playback = scene.playback();
    ui.horizontal(|ui| {
        let (play, toggle) = if playback.playing { ("Pause", Command::Pause) } else { ("Play", Command::Play) };
        let buttons = [
            (play, "Space", toggle),
            ("Reset", "Home", Command::Reset),
            ("Back", "One tick back (Left)", Command::Step { ticks: -1 }),
            ("Step", "One tick on (Right)", Command::Step { ticks: 1 }),
        ];
        for (name, hint, command) in buttons {
            let button = ui.add_sized([58.0, 22.0], Button::new(name).selected(command == toggle));
            commands.extend(button.on_hover_text(hint).clicked().then_some(command));
        }

        ui.add_space(14.0);
        let (name, mut tick) = (ui.weak("Tick"), playback.reading());
        let clock = DragValue::new(&mut tick)
            .range(0.0..=playback.end)
            .clamp_existing_to_range(false)
            .speed(0.05)
            .fixed_decimals(1);
        commands
            .extend(ui.add_sized([72.0, 22.0], clock).labelled_by(name.id).changed().then_some(Command::Seek { tick }));

        ui.add_space(14.0);
        let (name, mut speed) = (ui.weak("Speed"), playback.speed);
        let natural = scene.activity().natural_speed;
        let slider =
            Slider::new(&mut speed, natural / 20.0..=natural * 200.0).logarithmic(true).clamping(SliderClamping::Never);
        let slider = slider
            .custom_formatter(|speed, _| ((speed * 100.0).round() / 100.0).to_string())
            .suffix(if playback.speed == 1.0 { " tick/s" } else { " ticks/s" });
        ui.spacing_mut().slider_width = (ui.available_width() - 300.0).clamp(60.0, 130.0);
        commands.extend(
            ui.add(slider).labelled_by(name.id).changed().then_some(Command::Speed { ticks_per_second: speed }),
        );

        if let last @ 1.. = scene.run().trials.len() - 1 {
            ui.add_space(14.0);
            ui.spacing_mut().slider_width = 60.0;
            let (name, mut trial) = (ui.weak("Trial"), scene.trial_number());
            commands.extend(
                ui.add(Slider::new(&mut trial, 0..=last).suffix(format!(" of 0–{last}")))
                    .labelled_by(name.id)
                    .changed()
                    .then_some(Command::Trial(trial)),
            );
        }
    });
}
