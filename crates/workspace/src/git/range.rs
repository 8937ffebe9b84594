//! Turns the revisions that a user typed into two commits, or says why that cannot be done.

use sliver_model::{Error, Result, shorten};

use super::command::{Answer, Git};

/// How much of an unknown revision an error repeats.
const MAX_QUOTED_CHARS: usize = 80;
const DEEPEN: &str = "this is a shallow clone, and `git fetch --unshallow` gets the rest";

/// The two sides of a diff, as they were named.
#[derive(Clone)]
pub struct Range {
    pub base: String,
    /// The working tree, if there is none.
    pub head: Option<String>,
    /// Whether the diff starts where the two sides parted, and not at `base` itself.
    pub is_from_merge_base: bool,
}

/// The base has commits that the other side lacks, so the diff shows them undone.
#[derive(Clone, Copy)]
pub struct Divergence {
    pub commits: usize,
}

/// A range with the ids of its commits.
pub(super) struct Commits {
    pub base: String,
    pub head: Option<String>,
    pub divergence: Option<Divergence>,
}

impl Range {
    /// `base` may be `A..B` or `A...B`, where a missing side is HEAD as it is for git. But `A...`
    /// ends in the working tree, as `A` does.
    pub fn parse(base: Option<&str>, head: Option<&str>) -> Result<Self> {
        let typed = base.unwrap_or("HEAD");
        let merging = typed.split_once("...");
        let sides = merging.or(typed.split_once(".."));
        let (from, to) = sides.unwrap_or((typed, ""));
        let head = match (to, head) {
            ("", None) if sides.is_some() && merging.is_none() => Some("HEAD"),
            ("", head) => head,
            (to, None) => Some(to),
            (_, Some(_)) => {
                return Err(Error::Usage(
                    "base names both sides already, so leave head out".to_owned(),
                ));
            }
        };
        Ok(Self {
            base: if from.is_empty() { "HEAD" } else { from }.to_owned(),
            head: head.map(str::to_owned),
            is_from_merge_base: merging.is_some(),
        })
    }

    pub(super) fn resolve(&self, git: &Git) -> Result<Commits> {
        let mut commits = Commits {
            base: commit(git, &self.base)?,
            head: None,
            divergence: None,
        };
        if let Some(head) = &self.head {
            commits.head = Some(commit(git, head)?);
        }
        let tip = commits.head.as_deref().unwrap_or("HEAD");
        if self.is_from_merge_base {
            commits.base = self.merge_base(git, &commits.base, tip)?;
        } else if self.base != "HEAD" {
            commits.divergence = divergence(git, &commits.base, tip)?;
        }
        Ok(commits)
    }

    fn merge_base(&self, git: &Git, base: &str, tip: &str) -> Result<String> {
        if let Some(id) = git.line(&["merge-base", base, tip])? {
            return Ok(id);
        }
        let mut problem = format!(
            "{} and {} have no commit in common",
            quoted(&self.base),
            quoted(self.head.as_deref().unwrap_or("HEAD"))
        );
        if is_shallow(git)? {
            problem += &format!(" here; {DEEPEN}");
        }
        Err(Error::Usage(problem))
    }
}

fn divergence(git: &Git, base: &str, tip: &str) -> Result<Option<Divergence>> {
    let count = git.line(&["rev-list", "--count", &format!("{tip}..{base}"), "--"])?;
    match count.and_then(|count| count.parse().ok()) {
        None | Some(0) => Ok(None),
        Some(commits) => Ok(Some(Divergence { commits })),
    }
}

/// The id of the commit that a branch, a tag or another revision names.
fn commit(git: &Git, name: &str) -> Result<String> {
    if let Some(id) = find_commit(git, name)? {
        return Ok(id);
    }
    let problem = if let Some(problem) = why_no_repository(git)? {
        problem
    } else if find_commit(git, "HEAD")?.is_none() {
        "this repository has no commit yet, so there is nothing to compare with".to_owned()
    } else if is_shallow(git)? {
        format!("git has no commit {} here; {DEEPEN}", quoted(name))
    } else {
        format!("git knows no commit, branch or tag named {}", quoted(name))
    };
    Err(Error::Usage(problem))
}

pub(super) fn find_commit(git: &Git, name: &str) -> Result<Option<String>> {
    // No argument of a program can hold a NUL.
    let revision = format!("{}^{{commit}}", name.replace('\0', " "));
    let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
    let id = git.line(&[&verify[..], &[&revision]].concat())?;
    // `^main` gives an id with that mark before it.
    Ok(id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())))
}

pub(super) fn why_no_repository(git: &Git) -> Result<Option<String>> {
    let Answer::Refused(why) = git.ask(&["rev-parse", "--git-dir"], "")? else {
        return Ok(None);
    };
    Ok(Some(if why.contains("not a git repository") {
        "this folder is not a git repository, so there is nothing to compare with".to_owned()
    } else if why.contains("dubious ownership") || why.contains("unsafe repository") {
        "git refuses this repository, since another user owns it; if you trust it, add its \
         folder with `git config --global --add safe.directory`"
            .to_owned()
    } else {
        why
    }))
}

fn is_shallow(git: &Git) -> Result<bool> {
    let answer = git.line(&["rev-parse", "--is-shallow-repository"])?;
    Ok(answer.as_deref() == Some("true"))
}

fn quoted(name: &str) -> String {
    format!("{:?}", shorten(name, MAX_QUOTED_CHARS))
}

#[test]
fn a_missing_side_is_head_or_the_working_tree() {
    let sides = |base, head| {
        let range = Range::parse(Some(base), head).unwrap();
        let dots = if range.is_from_merge_base {
            "..."
        } else {
            ".."
        };
        let head = range.head.as_deref().unwrap_or("tree");
        format!("{}{dots}{head}", range.base)
    };
    assert_eq!(sides("v1.2", None), "v1.2..tree");
    assert_eq!(sides("main..", None), "main..HEAD");
    assert_eq!(sides("..main", None), "HEAD..main");
    assert_eq!(sides("main...", None), "main...tree");
    assert_eq!(sides("main...", Some("topic")), "main...topic");
    assert!(Range::parse(Some("a..b"), Some("c")).is_err());
}
