//! Imports indexes that are made by hand, in shapes that scip-typescript does not give.

use std::{fs, sync::Arc};

use protobuf::Message;
use scip::types::{Document, Index, Occurrence, SymbolRole};

use super::ScipReport;
use crate::Indexer;

const TEXT: &str = "def run(): ...\nrun()\n";

/// Says that [`TEXT`] defines and calls `run` of this module.
fn document(path: &str, module: &str) -> Document {
    let occurrence = |range: [i32; 3], symbol_roles| Occurrence {
        range: range.to_vec(),
        symbol: format!("scip-python python shop 1 {module}/run()."),
        symbol_roles,
        ..Occurrence::default()
    };
    Document {
        relative_path: path.to_owned(),
        occurrences: vec![
            occurrence([0, 4, 7], SymbolRole::Definition as i32),
            occurrence([1, 0, 3], 0),
        ],
        ..Document::default()
    }
}

fn import(documents: Vec<Document>) -> ScipReport {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shop")).unwrap();
    for document in &documents {
        fs::write(folder.path().join(&document.relative_path), TEXT).unwrap();
    }
    let mut index = Index {
        documents,
        ..Index::default()
    };
    index.metadata.mut_or_insert_default().project_root = "file:///home/ann/shop".to_owned();
    let file = folder.path().join("index.scip");
    fs::write(&file, index.write_to_bytes().unwrap()).unwrap();
    let mut indexer = Indexer::open(folder.path(), false, Arc::default()).unwrap();
    indexer.import_scip(&file).unwrap()
}

#[test]
fn a_folder_that_is_named_like_the_root_is_not_taken_for_it() {
    let report = import(vec![
        document("main.py", "main"),
        document("shop/main.py", "inner"),
    ]);
    assert_eq!((report.files, report.edges), (2, 2));
}

#[test]
fn a_symbol_that_is_defined_twice_settles_no_site() {
    let report = import(vec![document("one.py", "same"), document("two.py", "same")]);
    assert_eq!(
        (report.files, report.edges, report.external_calls),
        (2, 0, 0)
    );
}
