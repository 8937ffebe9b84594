//! cs_rename: a patch that renames a symbol, and the places that it leaves to the reader.

use schemars::JsonSchema;
use serde::Deserialize;
use sliver_graph::{Graph, Obstacle, Rename, UseSite, shell_word};
use sliver_model::{Result, Symbol, SymbolId, shorten};
use sliver_workspace::{Patch, write_patch};

use crate::{
    definition::{Arguments, Effects, Run, Tool},
    lookup::{self, Lookup},
    render::{
        Render, Renderer, closing, lists, settled,
        sites::{self, SiteList},
    },
    reply::{Item, Level},
    snapshot::Context,
    wording::{counted, end_of},
};

pub const TOOL: Tool = Tool {
    name: "cs_rename",
    description: "Rename everywhere, as a git patch.",
    default_budget: Some(1000),
    effects: Effects::ReadOnly,
    arguments: Arguments::of::<Args>(),
};

const NAME_CHARS: usize = 60;

#[derive(Deserialize, JsonSchema)]
struct Args {
    symbol_name: String,
    to: String,
}

struct Answer {
    symbol: Symbol,
    to: String,
    outcome: Outcome,
}

enum Outcome {
    Patched {
        rename: Rename,
        path: String,
        command: String,
    },
    Refused(Obstacle),
}

impl Run for Args {
    type Output = Lookup<Answer>;

    fn run(&self, context: &Context) -> Result<Self::Output> {
        let graph = context.graph;
        let symbol = match lookup::symbol(graph, &self.symbol_name)? {
            Lookup::Found(symbol) => symbol,
            Lookup::Missed(miss) => return Ok(Lookup::Missed(miss)),
        };
        let to = self.to.trim().to_owned();
        let outcome = match graph.rename(&symbol, &to, &context.snapshot.language_servers)? {
            Ok(rename) => {
                context.report_failure_of(&rename.settled);
                let patch = write_patch(graph.workspace.root(), &rename.changes)?;
                Outcome::Patched {
                    command: command(context, &patch),
                    path: patch.path,
                    rename,
                }
            }
            Err(obstacle) => Outcome::Refused(obstacle),
        };
        Ok(Lookup::Found(Answer {
            symbol,
            to,
            outcome,
        }))
    }
}

/// It is to be run in the root. A caller who has named that is somewhere else.
fn command(context: &Context, patch: &Patch) -> String {
    let mut command = "git".to_owned();
    if context.is_root_named {
        let root = context.graph.workspace.root().to_string_lossy();
        command += &format!(" -C {}", shell_word(&root));
    }
    if patch.is_at_risk_from_autocrlf {
        command += " -c core.autocrlf=false";
    }
    command += &format!(" apply {}", shell_word(&patch.path));
    if patch.has_trailing_space {
        command += " --whitespace=nowarn";
    }
    command
}

impl Render for Answer {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        let title = end_of(self.symbol.title(), NAME_CHARS);
        let (rename, path, command) = match &self.outcome {
            Outcome::Patched {
                rename,
                path,
                command,
            } => (rename, path, command),
            Outcome::Refused(obstacle) => {
                let reason = self.explain(out.graph, obstacle)?;
                out.writer.note(&format!("No patch for {title}: {reason}"));
                return Ok(());
            }
        };
        out.writer.patch = Some(path.clone());
        out.writer
            .items
            .push(Item::new(&self.symbol, self.symbol.lines, Level::Card));
        if out.offset == 0 {
            out.writer.note(command);
            out.writer.note(&format!(
                "{title} → {}: {}",
                shorten(&self.to, NAME_CHARS),
                counts(rename)
            ));
        }
        settled::write(out, &rename.settled);
        for caveat in &rename.caveats {
            out.writer
                .note(&format!("unsure: {}", closing::caveat(out.graph, caveat)?));
        }
        write_left(out, rename)
    }
}

fn counts(rename: &Rename) -> String {
    let mut text = format!(
        "{} in {}",
        counted(rename.site_count, "site"),
        counted(rename.changes.len(), "file")
    );
    if rename.definition_count > 1 {
        text += &format!(", with {} definitions", rename.definition_count);
    }
    for path in rename
        .changes
        .iter()
        .filter_map(|change| change.new_path.as_ref())
    {
        text += &format!("; its file becomes {path}");
    }
    if rename.possible.is_empty() && rename.mentions.is_empty() && rename.caveats.is_empty() {
        text += "; nothing is left";
    }
    text
}

fn write_left(out: &mut Renderer, rename: &Rename) -> Result<()> {
    let possible = SiteList::first("possible, not renamed", &rename.possible);
    let mentions = possible.next("in text, not renamed", &rename.mentions);
    if out.offset > 0 && out.offset >= mentions.end() {
        let (offset, total) = (out.offset, mentions.end());
        out.writer
            .note(&format!("nothing at offset {offset}: the list has {total}"));
    }
    for list in [possible, mentions] {
        if out.offset == 0 {
            list.write(out)?;
        } else if out.offset < list.end() && !list.sites.is_empty() {
            list.write_from(out, out.offset.saturating_sub(list.start))?;
        }
    }
    Ok(())
}

impl Answer {
    fn explain(&self, graph: &Graph, obstacle: &Obstacle) -> Result<String> {
        let to = shorten(&self.to, NAME_CHARS);
        let language = self.symbol.language;
        let symbol = |id: &SymbolId| graph.symbol(*id).map(|symbol| lists::with_kind(&symbol));
        let place = |site: &UseSite| sites::places(graph, &[*site]).map(|places| places.concat());
        Ok(match obstacle {
            Obstacle::NotAName => format!("this {} has no identifier to rename", self.symbol.kind),
            Obstacle::NameLevel => format!(
                "{language} is indexed by name only, so its uses cannot be told from those of a namesake"
            ),
            Obstacle::Unsafe { reason } => {
                format!("{reason}. cs_blast_radius lists the known uses")
            }
            Obstacle::OnlyDeclared => {
                "it is only declared here, and what defines it would keep the old name".to_owned()
            }
            Obstacle::SameName => "it has that name already".to_owned(),
            Obstacle::NotAnIdentifier => format!("{to:?} is not a valid identifier in {language}"),
            Obstacle::Reserved => {
                format!("{to} is a reserved word in {language}, and so not a valid identifier")
            }
            Obstacle::Imposed { name } => {
                format!("{language} or its standard library calls {name} by that name")
            }
            Obstacle::LibraryMember { member } => format!(
                "{} overrides or is named by a library's type",
                symbol(member)?
            ),
            Obstacle::LikelyLibraryMember { member, base } => format!(
                "nothing here uses {}, so it is taken to override a library's method, of {base}",
                symbol(member)?
            ),
            Obstacle::Defined { by } => format!("{to} would clash with {}", symbol(by)?),
            Obstacle::Captured { at } => {
                format!("{to} would clash with a name in scope at {}", place(at)?)
            }
            Obstacle::Hidden { from } => format!(
                "{to} would be private, and {} is in another package",
                place(from)?
            ),
            Obstacle::FileExists { path } => format!("its file would clash with {path}"),
        })
    }
}
