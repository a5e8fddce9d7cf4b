//! Installed fonts for the scripts that the built-in ones lack.

use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FallbackRequest, FontData};
use skrifa::MetadataProvider;

static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    fonts
});

/// The fonts are looked for only when a character is missing.
pub fn use_installed_fonts(context: &Context) {
    context.set_font_providers(vec![Arc::new(font_for)]);
}

fn font_for(request: &FallbackRequest<'_>) -> Option<FontInsert> {
    let letter = request.cluster.chars().next()?;
    let mut faces: Vec<_> = INSTALLED.faces().collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        (
            face.style != fontdb::Style::Normal,
            face.weight.0.abs_diff(400),
            face.monospaced,
            !name.contains("Sans"),
            name,
        )
    });
    faces.into_iter().find_map(|face| {
        let with_letter = |bytes: &[u8], index| {
            skrifa::FontRef::from_index(bytes, index).ok()?.charmap().map(letter)?;
            Some(FontData::from_blob(Arc::new(bytes.to_vec()), index))
        };
        let family = InsertFontFamily { family: request.family.clone(), priority: FontPriority::Lowest };
        Some(FontInsert::new(&face.post_script_name, INSTALLED.with_face_data(face.id, with_letter)??, vec![family]))
    })
}
