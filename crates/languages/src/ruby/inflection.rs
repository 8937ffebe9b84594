//! The ways in which Rails derives one name from another.

/// Plurals that no ending explains, as the last word of a name.
const IRREGULAR: &[(&str, &str)] = &[
    ("people", "person"),
    ("children", "child"),
    ("women", "woman"),
    ("men", "man"),
    ("media", "medium"),
    ("criteria", "criterion"),
    ("indices", "index"),
    ("analyses", "analysis"),
    ("statuses", "status"),
    ("aliases", "alias"),
    ("movies", "movie"),
    ("caches", "cache"),
    ("quizzes", "quiz"),
    ("series", "series"),
    ("news", "news"),
];
/// The ending of a plural, and that of its singular. The first that fits counts.
const ENDINGS: &[(&str, &str)] = &[
    ("ies", "y"),
    ("sses", "ss"),
    ("shes", "sh"),
    ("ches", "ch"),
    ("xes", "x"),
    ("ss", "ss"),
    ("tus", "tus"),
    ("s", ""),
];

pub fn singular(name: &str) -> String {
    let last = name.rsplit(['_', '/']).next().unwrap_or(name);
    let start = &name[..name.len() - last.len()];
    if let Some((_, one)) = IRREGULAR.iter().find(|(many, _)| *many == last) {
        return format!("{start}{one}");
    }
    for (many, one) in ENDINGS {
        if let Some(stem) = name.strip_suffix(many) {
            return format!("{stem}{one}");
        }
    }
    name.to_owned()
}

pub fn plural(name: &str) -> String {
    let last = name.rsplit(['_', '/']).next().unwrap_or(name);
    let start = &name[..name.len() - last.len()];
    if let Some((many, _)) = IRREGULAR.iter().find(|(_, one)| *one == last) {
        return format!("{start}{many}");
    }
    if let Some(stem) = name.strip_suffix('y')
        && !stem.ends_with(['a', 'e', 'o', 'u'])
    {
        return format!("{stem}ies");
    }
    if ["ss", "sh", "ch", "x"]
        .iter()
        .any(|end| name.ends_with(end))
    {
        return format!("{name}es");
    }
    if name.ends_with('s') {
        name.to_owned()
    } else {
        format!("{name}s")
    }
}

/// `admin/line_items` becomes `Admin::LineItems`.
pub fn camelized(path: &str) -> String {
    let mut name = String::new();
    for (index, folder) in path.split('/').enumerate() {
        if index > 0 {
            name.push_str("::");
        }
        for word in folder.split('_') {
            let mut letters = word.chars();
            name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
            name.extend(letters);
        }
    }
    name
}

#[test]
fn singulars_and_plurals_lead_to_each_other() {
    for (one, many) in [
        ("story", "stories"),
        ("key", "keys"),
        ("address", "addresses"),
        ("sales_person", "sales_people"),
        ("status", "statuses"),
        ("batch", "batches"),
    ] {
        assert_eq!(plural(one), many);
        assert_eq!(singular(many), one);
    }
    assert_eq!(camelized("admin/line_items"), "Admin::LineItems");
}
