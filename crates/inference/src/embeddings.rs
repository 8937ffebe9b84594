//! `POST /embeddings`: a vector for each text.

use serde::Deserialize;
use serde_json::json;

use crate::{Client, Failure, Patience};

#[derive(Deserialize)]
struct Reply {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    /// The position of its text. The list itself may be in any order. Some servers leave out a 0.
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Client {
    /// The vectors come in the order of `texts`, and all have one length.
    pub fn embed(&self, texts: &[&str], patience: Patience) -> Result<Vec<Vec<f32>>, Failure> {
        let body = json!({ "model": self.model, "input": texts });
        self.post("embeddings", &body, patience, |reply| {
            vectors(reply, texts.len())
        })
    }
}

fn vectors(mut reply: Reply, expected: usize) -> Result<Vec<Vec<f32>>, Failure> {
    reply.data.sort_by_key(|item| item.index);
    if !reply.data.iter().map(|item| item.index).eq(0..expected) {
        return Err(Failure::passing(format!(
            "a partial reply: it lacks a vector for some of the {expected} texts"
        )));
    }
    let vectors: Vec<_> = reply.data.into_iter().map(|item| item.embedding).collect();
    for vector in &vectors {
        let has_direction = vector.iter().any(|&number| number != 0.0);
        let is_finite = vector.iter().all(|number| number.is_finite());
        if !has_direction || !is_finite || vector.len() != vectors[0].len() {
            return Err(Failure::passing(
                "a malformed reply: its vectors are empty, infinite or of different lengths",
            ));
        }
    }
    Ok(vectors)
}

#[test]
fn vectors_are_put_in_order_and_checked() {
    let read = |data: &[(usize, &[f32])]| {
        let data = data.iter().map(|&(index, numbers)| Embedding {
            index,
            embedding: numbers.to_vec(),
        });
        let data = data.collect();
        vectors(Reply { data }, 2).ok()
    };
    let ordered = Some(vec![vec![1.0], vec![2.0]]);
    assert_eq!(read(&[(1, &[2.0]), (0, &[1.0])]), ordered);
    assert_eq!(read(&[(0, &[1.0])]), None);
    assert_eq!(read(&[(0, &[1.0]), (0, &[1.0])]), None);
    assert_eq!(read(&[(0, &[1.0]), (1, &[0.0])]), None);
    assert_eq!(read(&[(0, &[1.0]), (1, &[1.0, 2.0])]), None);
}
