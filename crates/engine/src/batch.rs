//! The requests that one reply answers, and the arguments that hold for all of them.

use sliver_indexer::Refresh;
use sliver_model::{Error, Result};
use sliver_tools::{CommonArgs, Request};

pub struct Batch {
    pub requests: Vec<Request>,
    pub shared: CommonArgs,
}

impl Batch {
    pub fn of_one(request: Request) -> Self {
        Self {
            shared: request.common.clone(),
            requests: vec![request],
        }
    }

    /// `shared` is what was given beside the steps. A reply belongs to one session of one root, so
    /// a step may name those only if all the steps agree.
    pub fn new(requests: Vec<Request>, mut shared: CommonArgs) -> Result<Self> {
        shared.root = common_root(&requests, shared.root)?;
        for Request { common, .. } in &requests {
            if shared.session_id.is_none() {
                shared.session_id = common.session_id.clone();
            }
            if common.session_id.is_some() && common.session_id != shared.session_id {
                return Err(Error::Usage(
                    "a batch has one session_id; give it once, beside batch".into(),
                ));
            }
            // Resending too much for the other steps is safe, and withholding is not.
            shared.fresh |= common.fresh;
        }
        Ok(Self { requests, shared })
    }

    /// The most thorough refresh that any request needs.
    pub fn refresh(&self) -> Refresh {
        let needed: Vec<_> = self.requests.iter().map(Request::refresh).collect();
        if needed.contains(&Refresh::Rebuilt) {
            Refresh::Rebuilt
        } else if needed.contains(&Refresh::Swept) {
            Refresh::Swept
        } else {
            Refresh::Changed
        }
    }

    /// `cs_read+cs_map`
    pub fn tool_names(&self) -> String {
        let tools = self.requests.iter().map(|request| request.tool.name);
        tools.collect::<Vec<_>>().join("+")
    }
}

fn common_root(requests: &[Request], shared: Option<String>) -> Result<Option<String>> {
    let mut roots = Vec::new();
    for request in requests {
        roots.push(request.common.root.as_ref().or(shared.as_ref()));
    }
    roots.dedup();
    match roots[..] {
        [] => Ok(shared),
        [root] => Ok(root.cloned()),
        _ => Err(Error::Usage(
            "the steps of a batch must have the same root; make one call for each root".into(),
        )),
    }
}
