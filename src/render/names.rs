//! Shortens names so that they stay apart.

use itertools::Itertools;

use super::escape::shortened;

/// Each name, in about `width` characters. What all of them share at either end goes first, and a
/// name stays whole where cutting would make it read as another.
pub fn telling(names: &[impl AsRef<str>], width: usize) -> Vec<String> {
    let names = names.iter().map(AsRef::as_ref).collect_vec();
    if names.iter().all(|name| name.chars().count() <= width) {
        return names.into_iter().map(String::from).collect();
    }
    let steps = names.iter().map(|name| name.split_inclusive(['/', '-', '_', '.']).collect_vec());
    let steps = steps.collect_vec();
    let spare = steps.iter().map(Vec::len).min().unwrap_or(0).saturating_sub(1);
    let start = (0..spare).take_while(|&at| steps.iter().map(|it| it[at]).all_equal()).count();
    let is_shared_end = |&at: &usize| steps.iter().map(|it| it[it.len() - 1 - at]).all_equal();
    let end = (0..spare - start).take_while(is_shared_end).count();
    let dots = |count: usize| if count > 0 { "…" } else { "" };
    let own =
        |it: &Vec<&str>| [dots(start), &it[start..it.len() - end].concat(), dots(end)].concat();
    let own = steps.iter().map(own).collect_vec();
    let cut = own.iter().map(|name| shortened(name, width)).collect_vec();
    let counts = cut.iter().counts();
    cut.iter()
        .zip(&own)
        .map(|(cut, own)| if counts[cut] > 1 { own.clone() } else { cut.to_string() })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::telling;

    #[test]
    fn long_names_keep_the_part_in_which_they_differ() {
        let names =
            ["dev", "prod"].map(|it| format!("live/acme-payments/eu-west-1/{it}/services/api"));
        assert_eq!(telling(&names, 20), ["…dev/…", "…prod/…"]);
        assert_eq!(telling(&["a/plan.json", "b/plan.json"], 20), ["a/plan.json", "b/plan.json"]);
    }

    #[test]
    fn names_that_share_nothing_with_a_third_stay_apart() {
        let long = |it| format!("live/acme-payments/{it}/eu-west-1/services/api");
        let short = telling(&[long("dev"), long("prod"), "dns".into()], 20);
        assert!(short[0].contains("dev") && short[1].contains("prod"), "{short:?}");
    }
}
