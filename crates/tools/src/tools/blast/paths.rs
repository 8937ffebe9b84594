//! The call paths between two symbols.

use sliver_graph::{Graph, Hop, HopKind};
use sliver_model::{Result, Symbol, wiring::Place};

use crate::render::{Render, Renderer, routes};

pub struct CallPaths {
    from: Symbol,
    to: Symbol,
    forwards: Vec<Vec<Hop>>,
    /// They are looked for only if there is no path forwards.
    backwards: Vec<Vec<Hop>>,
}

impl CallPaths {
    pub fn find(graph: &Graph, from: Symbol, to: Symbol) -> Result<Self> {
        let forwards = graph.call_paths(&from, &to)?;
        let mut backwards = Vec::new();
        if forwards.is_empty() {
            backwards = graph.call_paths(&to, &from)?;
        }
        Ok(Self {
            from,
            to,
            forwards,
            backwards,
        })
    }
}

impl Render for CallPaths {
    fn render(&self, out: &mut Renderer) -> Result<()> {
        if !self.forwards.is_empty() {
            return write_paths(out, &self.forwards);
        }
        let mut text = format!(
            "No call path from {} to {}. Unresolved calls are not followed.",
            self.from.title(),
            self.to.title()
        );
        if !self.backwards.is_empty() {
            text.push_str(" The other way round:");
        }
        out.writer.note(&text);
        write_paths(out, &self.backwards)
    }
}

fn write_paths(out: &mut Renderer, paths: &[Vec<Hop>]) -> Result<()> {
    for (index, path) in paths.iter().enumerate() {
        let text = if index == 0 {
            format!("path {}", describe(out.graph, path)?)
        } else {
            // A later path is given from where it leaves the first.
            let shared = path
                .iter()
                .zip(&paths[0])
                .take_while(|(hop, first)| hop == first)
                .count();
            format!("or {}", describe(out.graph, &path[shared..])?)
        };
        if !out.writer.push(&text) {
            out.writer
                .note(&format!("… a path of {} hops: raise budget", path.len()));
            break;
        }
    }
    Ok(())
}

fn describe(graph: &Graph, hops: &[Hop]) -> Result<String> {
    let mut rows = vec![format!("from {}", graph.symbol(hops[0].from)?.title())];
    for hop in hops {
        let callee = graph.symbol(hop.to)?;
        let definition = format!("{}:{}", callee.path, callee.lines.first);
        let path = &graph.file(hop.from.file())?.path;
        let mut via = String::new();
        let step = match hop.kind {
            HopKind::Call { line } => format!("{path}:{line} calls"),
            HopKind::Wired { line } => {
                let place = Place {
                    from: hop.from,
                    line,
                };
                via = routes::via(graph.rule_between(place, hop.to)?);
                let verb = if hop.to.is_route() {
                    "requests"
                } else {
                    "runs"
                };
                format!("{path}:{line} {verb}")
            }
            HopKind::Constructor => format!("{definition} runs"),
            HopKind::Override => format!("{definition} overridden by"),
        };
        rows.push(format!("  {step} {}{via}", callee.title()));
    }
    Ok(rows.join("\n"))
}
