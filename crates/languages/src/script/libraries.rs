//! The JavaScript and TypeScript libraries that we have declarations for.

use sliver_resolve::Library;

use crate::libraries::library;

pub static LIBRARIES: &[&Library] = &[
    library!(
        TypeScript,
        "typescript/libraries/react.txt",
        ["react", "preact", "preact/hooks", "preact/compat"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/next-dynamic.txt",
        ["next/dynamic", "@loadable/component"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/react-redux.txt",
        ["react-redux"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/redux-toolkit.txt",
        ["@reduxjs/toolkit", "redux"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/mobx.txt",
        ["mobx", "mobx-react", "mobx-react-lite"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/zustand.txt",
        [
            "zustand",
            "zustand/vanilla",
            "zustand/traditional",
            "zustand/middleware",
            "zustand/middleware/immer"
        ]
    ),
    library!(
        TypeScript,
        "typescript/libraries/zustand-shallow.txt",
        ["zustand/shallow", "zustand/react/shallow"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/jotai.txt",
        ["jotai", "jotai/utils", "jotai/vanilla", "jotai-scope"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/tanstack-query.txt",
        ["@tanstack/react-query", "react-query"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/vue.txt",
        [
            "vue",
            "@vue/reactivity",
            "@vue/runtime-core",
            "@vue/composition-api"
        ]
    ),
    library!(TypeScript, "typescript/libraries/pinia.txt", ["pinia"]),
    library!(
        TypeScript,
        "typescript/libraries/testing-library.txt",
        [
            "@testing-library/react",
            "@testing-library/react-hooks",
            "@testing-library/react-native"
        ]
    ),
    library!(TypeScript, "typescript/libraries/nuxt.txt", ["nuxt/app"]),
    library!(
        TypeScript,
        "typescript/libraries/svelte.txt",
        ["svelte", "svelte/store"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/swr.txt",
        ["swr", "swr/immutable"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/angular-http.txt",
        ["@angular/common/http"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/angular.txt",
        ["@angular/core"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/angular-testing.txt",
        ["@angular/core/testing"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/angular-interop.txt",
        ["@angular/core/rxjs-interop"]
    ),
    library!(TypeScript, "typescript/libraries/rxjs.txt", ["rxjs"]),
    library!(
        TypeScript,
        "typescript/libraries/nest.txt",
        [
            "@nestjs/core",
            "@nestjs/common",
            "@nestjs/platform-express",
            "@nestjs/platform-fastify"
        ]
    ),
    library!(
        TypeScript,
        "typescript/libraries/nest-testing.txt",
        ["@nestjs/testing"]
    ),
    library!(
        TypeScript,
        "typescript/libraries/containers.txt",
        ["inversify", "tsyringe", "typedi"]
    ),
    library!(TypeScript, "typescript/libraries/typeorm.txt", ["typeorm"]),
    library!(
        TypeScript,
        "typescript/libraries/mocks.txt",
        ["jest", "jest-mock", "vitest"]
    ),
];
