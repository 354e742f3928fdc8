//! Key help.

const KEYS: [(&str, &str); 19] = [
    ("Left drag, wheel, middle drag", "Orbit, zoom, pan"),
    ("Right drag", "Look around"),
    ("W A S D Q E, with Shift", "Fly, faster"),
    ("Click", "Follow a character"),
    ("With a player: left drag, right click", "Select, order; Ctrl orbits"),
    ("With a player: H, C, G", "Halt, charge, the gate"),
    ("Drop a file", "A model, a scene or a sky"),
    ("Space, full stop", "Pause, step"),
    ("+ and -", "Double and halve the crowd"),
    ("V", "Next debug view"),
    ("K, B", "Skeletons, bounds"),
    ("F", "Freeze culling"),
    ("N", "Night or day"),
    ("O", "Orthographic"),
    ("Ctrl+S", "Save the scene"),
    ("F12", "Capture for RenderDoc"),
    ("P", "The panel"),
    ("F1", "These keys"),
    ("Escape", "Quit"),
];

pub fn show(egui: &egui::Context, is_open: &mut bool) {
    let window = egui::Window::new("Keys").open(is_open).collapsible(false).resizable(false);
    let room = egui.content_rect().height() - 60.0;
    let rows = |ui: &mut egui::Ui| {
        for (keys, action) in KEYS {
            ui.strong(keys);
            ui.label(action);
            ui.end_row();
        }
    };
    window.anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).show(egui, |ui| {
        egui::ScrollArea::vertical()
            .max_height(room)
            .show(ui, |ui| egui::Grid::new("keys").striped(true).show(ui, rows))
    });
}
