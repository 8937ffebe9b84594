//! The Python libraries that we have declarations for.

use sliver_resolve::Library;

use crate::libraries::library;

pub static LIBRARIES: &[&Library] = &[
    library!(
        Python,
        "python/libraries/django_auth.txt",
        [
            "django.contrib.auth.models",
            "django.contrib.auth",
            "django.contrib.auth.base_user"
        ]
    ),
    library!(
        Python,
        "python/libraries/django_models.txt",
        [
            "django.db.models",
            "django.db.models.base",
            "django.db.models.fields.related",
            "django.db.models.manager",
            "django.db.models.query",
            "django.contrib.gis.db.models"
        ]
    ),
    library!(
        Python,
        "python/libraries/django_shortcuts.txt",
        ["django.shortcuts", "rest_framework.generics"]
    ),
    library!(
        Python,
        "python/libraries/flask_sqlalchemy.txt",
        [
            "flask_sqlalchemy",
            "flask_sqlalchemy.model",
            "flask_sqlalchemy.query"
        ]
    ),
    library!(
        Python,
        "python/libraries/functools.txt",
        ["functools", "django.utils.functional", "werkzeug.utils"]
    ),
    library!(
        Python,
        "python/libraries/pydantic.txt",
        ["pydantic", "pydantic.main", "pydantic.v1"]
    ),
    library!(
        Python,
        "python/libraries/sqlalchemy.txt",
        [
            "sqlalchemy",
            "sqlalchemy.engine",
            "sqlalchemy.ext.asyncio",
            "sqlalchemy.ext.asyncio.session",
            "sqlalchemy.future",
            "sqlalchemy.orm",
            "sqlalchemy.orm.query",
            "sqlalchemy.orm.session",
            "sqlalchemy.sql",
            "sqlalchemy.sql.expression"
        ]
    ),
    library!(
        Python,
        "python/libraries/sqlmodel.txt",
        ["sqlmodel", "sqlmodel.ext.asyncio.session"]
    ),
];
