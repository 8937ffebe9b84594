//! Hides the middle of long runs of comments from the grammar, whose scanner reads to the end of a
//! run at each of its lines.

use std::{borrow::Cow, ops::Range};

use sliver_model::pattern;

/// In lines. A shorter run costs little.
const LONG_RUN: usize = 64;

/// The text with those lines blanked, byte for byte.
pub fn without_long_runs(text: &str) -> Cow<'_, [u8]> {
    let mut source = Cow::Borrowed(text.as_bytes());
    let runs = long_runs(text);
    if runs.is_empty() {
        return source;
    }
    let may_interpolate = pattern!(r#"(?i)[ft]r?(?:"""|''')"#).is_match(text);
    for run in runs {
        for position in lines_to_hide(text, &run) {
            let line = &run[position];
            // What looks like a comment may lie in a string, and end it or hold code.
            let written = &text[line.clone()];
            let may_matter = written.contains(r#"""""#)
                || written.contains("'''")
                || may_interpolate && written.contains(['{', '}']);
            if !may_matter {
                source.to_mut()[line.clone()].fill(b' ');
            }
        }
    }
    source
}

/// The first two lines stay, and the last. So do the lines on both sides of a place where a block
/// may end, and the first of the last paragraph, which may start a doc.
fn lines_to_hide(text: &str, run: &[Range<usize>]) -> Vec<usize> {
    let follows_blank_line = |&position: &usize| {
        let gap = &text[run[position - 1].end..run[position].start];
        gap.matches('\n').count() > 1
    };
    let last_paragraph = (1..run.len()).rfind(follows_blank_line);
    let mut least_indent = usize::MAX;
    let mut hidden = Vec::new();
    for (position, line) in run.iter().enumerate() {
        let indent = line.len() - text[line.clone()].trim_ascii_start().len();
        let is_inner = (2..run.len() - 1).contains(&position);
        if is_inner && indent >= least_indent && Some(position) != last_paragraph {
            hidden.push(position);
        }
        if indent < least_indent {
            least_indent = indent;
            hidden.pop_if(|above| *above + 1 == position);
        }
    }
    hidden
}

/// The bytes of each line of each run, without its end. Blank lines do not end a run.
fn long_runs(text: &str) -> Vec<Vec<Range<usize>>> {
    let mut runs = Vec::new();
    let mut run = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim_ascii_start();
        if content.starts_with('#') {
            run.push(start..start + line.trim_ascii_end().len());
        } else if !content.is_empty() {
            if run.len() >= LONG_RUN {
                runs.push(std::mem::take(&mut run));
            }
            run.clear();
        }
        start += line.len();
    }
    if run.len() >= LONG_RUN {
        runs.push(run);
    }
    runs
}

#[cfg(test)]
mod tests {
    use sliver_model::Language;

    use super::*;
    use crate::{
        naming::{Usage, occurrences},
        python::extract::{extract, statements},
    };

    #[test]
    fn a_long_run_is_hidden_from_the_grammar_alone() {
        let run = "# More.\n".repeat(200);
        let text = format!("import os\n{run}\n# Opens it.\n#\n{run}def open(): pass\n");
        assert!(
            without_long_runs(&text)
                .iter()
                .filter(|&&byte| byte == b'#')
                .count()
                < 10
        );
        let def = &extract(&text).interface.defs[0];
        assert_eq!((def.comment_line, def.doc.as_str()), (203, "Opens it."));
        let statements = statements(&text);
        assert!((2..405).all(|line| statements.is_comment(line) == (line != 202)));
    }

    #[test]
    fn a_word_in_a_hidden_line_is_still_text() {
        let run = "    # Calls open.\n".repeat(200);
        let text = format!("def go():\n    pass\n{run}    open()\n");
        let found = occurrences(Language::Python, &text, "open");
        assert!(found[..200].iter().all(|word| word.usage == Usage::Text));
        assert!(found[200].usage == Usage::Name);
    }

    #[test]
    fn a_string_may_end_within_a_run() {
        let run = "# More.\n".repeat(200);
        let facts = extract(&format!(
            "x = \"\"\"\n{run}# \"\"\"\n{run}def open(): pass\n"
        ));
        assert_eq!(facts.problem, None);
        assert_eq!(facts.interface.defs.len(), 2);
    }
}
