//! The interface's types are generated from Rust. `UPDATE_TYPES=1` rewrites them.

use std::collections::BTreeMap;

use fettle_engine::model::*;
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            if self.0.insert(T::ident(&config), declaration).is_some() {
                return;
            }
        }
        T::visit_dependencies(self);
    }
}

#[test]
fn the_interface_has_todays_types() {
    let mut found = Declarations(BTreeMap::new());
    found.visit::<Almanac>();
    found.visit::<Chat>();
    found.visit::<Entry>();
    found.visit::<EndpointChange>();
    found.visit::<FileDiff>();
    found.visit::<Notice>();
    found.visit::<Offers>();
    found.visit::<PageKnobs>();
    found.visit::<Preset>();
    found.visit::<RecentProject>();
    found.visit::<Resolution>();
    found.visit::<Reversal>();
    found.visit::<RunnerStatus>();
    found.visit::<fettle_engine::Settings>();
    found.visit::<SeenElement>();
    found.visit::<Side>();
    found.visit::<Space>();
    found.visit::<StageId>();
    found.visit::<StepPage>();
    found.visit::<StepQuery>();
    let declarations = found.0.into_values().collect::<Vec<_>>().join("\n");
    let wanted = format!("// Generated from the engine's types by `./dev types`.\n\n{declarations}");

    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/backend/types.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(file, &wanted).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == wanted, "the types are stale: run `./dev types`");
}
