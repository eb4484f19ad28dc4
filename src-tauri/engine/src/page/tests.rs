use std::collections::BTreeMap;

use super::script::{self, MOST_OPEN_BRACKETS, MOST_TOKENS, Unreadable};
use super::*;

pub type Site = BTreeMap<ProjectPath, Vec<u8>>;

pub fn path(path: &str) -> ProjectPath {
    ProjectPath::new(path).unwrap()
}

pub fn site(files: &[(&str, &str)]) -> Site {
    files.iter().map(|(name, text)| (path(name), text.as_bytes().to_vec())).collect()
}

/// The first file is the page.
#[track_caller]
fn check_loads(files: &[(&str, &str)], expected: &[&str]) {
    let loaded = loads(&site(files), &path(files[0].0)).unwrap();
    assert_eq!(loaded.iter().map(ProjectPath::as_str).collect::<Vec<_>>(), expected);
}

#[test]
fn addresses_lead_where_a_browser_would_go() {
    let page = r##"<LINK REL="Stylesheet" HREF="a.css?v=2#x"><link rel=stylesheet href="/css/my%20site.css">
        <script src="../../../js/b.js"></script><script src="https://example.com/c.js"></script>
        <script src="//example.com/d.js"></script><link rel="canonical" href="e.html"><a href="f.html"></a>
        <img src="größe &amp; co.png" srcset="s.png 1x, l.png 2x"><img src="data:image/gif;base64,AA"><img src="">
        <svg><use href="#icon"/></svg><p style="background: url('bg.jpg')"><img src="%2e%2e%2f%2e%2e%2fout.png">"##;
    let expected = [
        "my #1/a.css",
        "css/my site.css",
        "js/b.js",
        "my #1/größe & co.png",
        "my #1/s.png",
        "my #1/l.png",
        "my #1/bg.jpg",
    ];
    check_loads(&[("my #1/index.html", page)], &expected);
    check_loads(
        &[("a/index.html", r#"<base href="../b/"><base href="/c/"><script src="x.js"></script>"#)],
        &["b/x.js"],
    );
    check_loads(&[("index.html", r#"<base href="https://example.com/"><script src="x.js"></script>"#)], &[]);
}

#[test]
fn imports_are_followed_once_even_in_a_circle() {
    check_loads(
        &[
            (
                "index.html",
                "<style>@IMPORT 'css/a.css';</style><script type=module>import './js/a.js'</script>",
            ),
            ("css/a.css", "@import url(b.css) print; /* @import 'no.css'; */ a { content: 'url(no.png)' }"),
            ("css/b.css", "@import 'a.css'; @font-face { src: url(\"../f.woff2\") format('woff2') }"),
            ("js/a.js", "import 'react'; export * from './b'; // import './no.js'\nimport('./c.js')"),
            ("js/b/index.tsx", "import '../a.js'; export const b: number = <b>it's</b>"),
            ("js/c.ts", ""),
        ],
        &["css/a.css", "css/b.css", "js/a.js", "js/b/index.tsx", "js/c.ts", "f.woff2"],
    );
}

#[test]
fn a_missing_page_is_named() {
    let error = loads(&site(&[]), &path("gone.html")).unwrap_err();
    assert_eq!(
        (error.code, error.message.as_str()),
        (ErrorCode::NotFound, "There is no page gone.html in this project.")
    );
}

#[test]
fn blocks_are_exactly_the_insides_of_live_elements() {
    let blocks = |name: &str, text: &str| -> Vec<String> {
        Source::new(&path(name), text.as_bytes()).blocks().map(|block| block.text().to_owned()).collect()
    };
    let page = "\u{feff}<title><script>no</script></title>\r\n<p>It's é &amp; <!-- <script>no</script> -->\r\n\
        <SCRIPT>\r\none('</div>')\r\n</SCRIPT ><svg><title/><style>two</style></svg>\
        <template><template></template><script>no</script></template><textarea><script>no</script></textarea>\
        <script type=application/json>no</script><script src=a.js>no</script><script>three";
    assert_eq!(blocks("index.html", page), ["\r\none('</div>')\r\n", "two", "three"]);
    let component = "<template><textarea /><template v-if='a' /></template>\
        <script setup lang='ts'>one</script><style lang='sass'>no</style><style scoped>two</style>";
    assert_eq!(blocks("App.vue", component), ["one", "two"]);
}

fn script_error(name: &str, text: &str) -> Option<Unreadable> {
    script::syntax_error(&Source::new(&path(name), text.as_bytes()).blocks().next().unwrap())
}

#[test]
fn nothing_nests_deeply_enough_to_overflow_the_stack() {
    for name in ["deep.js", "deep.ts"] {
        let brackets =
            ["(", "[", "{", "`${", "({a:", "f("].map(|opener| opener.repeat(MOST_OPEN_BRACKETS / 2));
        let others =
            ["!", "a=", "a=>", "new ", "if(a)", "<a>", "a?", "do "].map(|opener| opener.repeat(5_000));
        for text in brackets.iter().chain(&others) {
            assert!(
                matches!(script_error(name, text), Some(Unreadable::Syntax { .. })),
                "{name} {}",
                &text[..9]
            );
        }
    }
    for text in ["!".repeat(MOST_TOKENS + 1), "(a=".repeat(MOST_OPEN_BRACKETS + 1)] {
        assert_eq!(script_error("deep.js", &text), Some(Unreadable::TooLarge));
    }

    let chain = format!("import('./a.js'); b{}", ".b".repeat(20_000));
    let css = format!("@import 'c.css'; {} {}", "a{".repeat(20_000), "(".repeat(20_000));
    let page = format!("{}<script>{chain}</script><style>{css}</style>", "<div>".repeat(20_000));
    check_loads(&[("index.html", &page)], &["a.js", "c.css"]);
}

#[test]
fn a_script_that_cannot_hold_a_call_is_not_parsed() {
    let source = Source::new(&path("vendor.js"), b"exports.important = my_dc_set_props(((");
    assert!(script::uses(&source.blocks().next().unwrap(), "dc_set_props").is_ok());
}

fn package(name: &str) -> String {
    format!(r#"{{"devDependencies": {{"{name}": "1"}}}}"#)
}

/// The first file is the page, and it loads the rest in their order. It loads none of `others`.
#[track_caller]
fn check_app(files: &[(&str, &str)], others: &[(&str, &str)]) {
    check_loads(&[files, others].concat(), &Vec::from_iter(files[1..].iter().map(|file| file.0)));
}

#[test]
fn an_app_in_a_folder_is_followed_through_aliases_and_dynamic_imports() {
    let config =
        "{ // A comment\n \"compilerOptions\": { \"paths\": { \"#ui/*\": [\"./src/parts/*\"], }, }, }";
    check_app(
        &[
            (
                "web/index.html",
                r#"<link rel="stylesheet" href="/a.css"><script type="module" src="/src/main.tsx">"#,
            ),
            ("web/public/a.css", ""),
            (
                "web/src/main.tsx",
                "import 'react'; import type { T } from './types'; import '#ui/Card'; import('@/Late')",
            ),
            ("web/src/parts/Card/index.tsx", "import styles from './card.module.css?inline'"),
            (
                "web/src/parts/Card/card.module.css",
                "@import 'tailwindcss'; @import 'kit/a.css'; @import '@/b.css';",
            ),
            ("web/src/b.css", ""),
            ("web/src/Late.vue", ""),
        ],
        &[
            ("web/package.json", &package("vite")),
            ("web/tsconfig.json", r#"{"references": [{"path": "./tsconfig.app.json"}]}"#),
            ("web/tsconfig.app.json", config),
            ("web/src/types.ts", ""),
        ],
    );
}

#[test]
fn what_a_framework_loads_unasked_is_part_of_the_page() {
    check_app(
        &[
            ("app/(site)/[id]/page.tsx", ""),
            ("app/layout.tsx", "import './globals.css'"),
            ("app/globals.css", ""),
            ("app/(site)/layout.js", ""),
        ],
        &[("package.json", &package("next")), ("app/other/layout.tsx", "")],
    );
    check_app(&[("pages/a/b.tsx", ""), ("pages/_app.tsx", "")], &[("package.json", &package("next"))]);
    check_app(
        &[
            ("src/routes/a/+page.svelte", ""),
            ("src/app.html", ""),
            ("src/routes/+layout.svelte", "<script>import '$lib/knobs'</script>"),
            ("src/lib/knobs.ts", ""),
        ],
        &[("package.json", &package("@sveltejs/kit"))],
    );
    check_app(
        &[
            ("src/pages/a.md", "---\r\nlayout: ../Post.astro\r\n---"),
            (
                "src/Post.astro",
                "---\r\nimport './a.css';\r\nlet a: Array<style>;\r\n---\r\n<script>import './b'; let b: 1</script>",
            ),
            ("src/a.css", ""),
            ("src/b.ts", ""),
        ],
        &[("package.json", &package("astro"))],
    );
    check_app(
        &[
            ("app/pages/index.vue", "<template><SiteHeader /></template>"),
            ("app/assets/main.css", ""),
            ("app/app.vue", ""),
            ("app/layouts/default.vue", ""),
            ("app/components/site/Header.vue", ""),
        ],
        &[("package.json", &package("nuxt")), ("nuxt.config.ts", "({ css: ['~/assets/main.css'] })")],
    );
    check_app(
        &[("public/index.html", ""), ("src/index.js", "")],
        &[("package.json", &package("react-scripts"))],
    );
}
