//! Which models are sent by themselves.

use rustc_hash::FxHashSet;

use super::Model;

/// Leaves out each model that is only known as a part of another: it is checked there, where the root
/// rules do not apply to it. Models that hold each other all stay, and so does one that was named.
pub fn roots(mut models: Vec<Model>) -> Vec<Model> {
    let named: FxHashSet<String> = models.iter().filter(|model| model.is_named).map(|model| model.id.clone()).collect();
    let mut seen = FxHashSet::default();
    models.retain(|model| seen.insert(model.id.clone()));
    let uses: Vec<FxHashSet<&String>> = models.iter().map(|model| model.uses.iter().collect()).collect();
    let is_part = |index: usize| {
        let holds_it = |(outer, its_uses): (&Model, &FxHashSet<&String>)| {
            !outer.is_generic && its_uses.contains(&models[index].id) && !uses[index].contains(&outer.id)
        };
        !named.contains(&models[index].id) && models.iter().zip(&uses).any(holds_it)
    };
    let parts: Vec<bool> = (0..models.len()).map(is_part).collect();
    models.into_iter().zip(parts).filter_map(|(model, is_part)| (!is_part).then_some(model)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root_names(models: &[(&str, &[&str], bool)]) -> Vec<String> {
        let model = |&(id, uses, is_named): &(&str, &[&str], bool)| {
            let json =
                serde_json::json!({ "name": id, "id": id, "uses": uses, "origin": [], "generated": { "Ok": "{}" } });
            Model { is_named, ..serde_json::from_value(json).unwrap() }
        };
        roots(models.iter().map(model).collect()).into_iter().map(|model| model.name).collect()
    }

    #[test]
    fn a_part_is_no_root_unless_it_is_named() {
        assert_eq!(root_names(&[("part", &[], false), ("whole", &["part"], false)]), ["whole"]);
        assert_eq!(root_names(&[("part", &[], false), ("whole", &["part"], false), ("part", &[], true)]).len(), 2);
    }

    #[test]
    fn recursion_hides_no_model() {
        assert_eq!(root_names(&[("a", &["a", "b"], false), ("b", &["a", "b"], false)]), ["a", "b"]);
    }
}
