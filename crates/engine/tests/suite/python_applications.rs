//! Replies about a Python application, where one line may declare many routes.

use serde_json::json;

use crate::{
    replies::ask,
    support::{Files, Repo, assert_same_contents},
};

const MODELS: &str = "\
from django.db import models
class Order(models.Model):
    def save(self):
        super().save()
";
const SIGNALS: &str = "\
from django.db.models.signals import post_save
from django.dispatch import receiver
@receiver(post_save)
def log_change(): ...
";
const URLS: &str = "\
from rest_framework import routers, viewsets
from shop.models import Order
class Orders(viewsets.ModelViewSet):
    queryset = Order.objects.all()
router = routers.SimpleRouter()
router.register('orders', Orders)
urlpatterns = router.urls
";

fn shop() -> Repo {
    Repo::of(&[
        ("shop/models.py", MODELS),
        ("shop/signals.py", SIGNALS),
        ("urls.py", URLS),
    ])
}

#[test]
fn every_route_of_a_view_set_reaches_it() {
    let reply = ask(&shop(), "cs_blast_radius", json!({"symbol_name": "Orders"}));
    assert!(reply.contains("routes (6)"), "{reply}");
    assert!(reply.contains("router.register"), "{reply}");
}

#[test]
fn a_request_leads_through_the_model_to_the_receivers_of_its_signal() {
    let repo = shop();
    let args = json!({"symbol_name": "POST /orders/", "to": "log_change"});
    let path = ask(&repo, "cs_blast_radius", args);
    assert!(path.contains("runs Order.save (via model)"), "{path}");
    assert!(path.contains("runs log_change (via post_save)"), "{path}");

    let card = ask(
        &repo,
        "cs_get_context",
        json!({"symbol_name": "POST /orders/"}),
    );
    assert!(card.contains("also runs: Order.save"), "{card}");
}

#[test]
fn the_export_gives_only_a_handler_as_the_call_of_a_rule() {
    let export = shop().export();
    let wired: Vec<_> = export
        .lines()
        .filter(|line| line.contains(r#""rule""#))
        .collect();
    assert!(!wired.is_empty());
    for edge in wired {
        let is_call = edge.contains(r#""kind":"calls""#);
        assert_eq!(is_call, edge.contains(r#""rule":"route""#), "{edge}");
    }
}

#[test]
fn a_function_and_its_stub_are_one_symbol() {
    let repo = Repo::of(&[
        ("sums.py", "def add(a, b):\n    return a + b\n"),
        (
            "sums.pyi",
            "def add(a: int, b: int) -> int: ...\ndef native() -> int: ...\n",
        ),
    ]);
    let card = ask(&repo, "cs_get_context", json!({"symbol_name": "add"}));
    assert!(card.starts_with("function add sums.py:1"), "{card}");
    assert!(card.contains("declared in sums.pyi:1"), "{card}");

    let search = |name| ask(&repo, "cs_search_symbols", json!({"query": name}));
    assert!(!search("add").contains("sums.pyi"));
    assert!(search("native").contains("sums.pyi"));
}

#[test]
fn a_stub_that_comes_changes_and_goes_gives_the_contents_of_a_fresh_index() {
    let classes = "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n";
    let mut files = Files::from([
        ("lib.py".to_owned(), format!("{classes}def make(): ...\n")),
        (
            "main.py".to_owned(),
            "from lib import make\nmake().run()\n".to_owned(),
        ),
    ]);
    let repo = Repo::with(&files);
    repo.sync();
    for class in ["A", "B"] {
        let stub = format!("{classes}def make() -> {class}: ...\n");
        repo.write("lib.pyi", &stub);
        files.insert("lib.pyi".to_owned(), stub);
        assert!(
            repo.export()
                .contains(&format!(r#""to":"lib.py#{class}.run""#))
        );
        let fresh = Repo::with(&files).contents(&files);
        assert_same_contents(&repo.contents(&files), &fresh, class);
    }
    repo.remove("lib.pyi");
    assert!(!repo.export().contains(r#""to":"lib.py#B.run""#));
}
