use super::*;

fn project(package: &str, files: &[&str]) -> (tempfile::TempDir, Project, Setup) {
    let folder = tempfile::tempdir().unwrap();
    for name in files.iter().chain(&["package.json"]) {
        let file = folder.path().join("apps/web").join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, format!(r#"{{"dependencies": {{"{package}": "1"}}}}"#)).unwrap();
    }
    let project = Project::open(folder.path()).unwrap();
    let way = Way::Attach { url: "http://localhost:3000".to_owned() };
    (folder, project, Setup { app: ProjectPath::new("apps/web").ok(), way })
}

/// Each row is an address and the file that answers it, if any. `others` are files that answer none of them.
#[track_caller]
fn check(package: &str, rows: &[(&str, &str)], others: &[&str], listed: &[&str]) {
    let files: Vec<&str> = rows.iter().map(|row| row.1).filter(|file| !file.is_empty()).collect();
    let (_folder, project, setup) = project(package, &[&files, others].concat());
    for (address, file) in rows {
        let expected = ProjectPath::new(format!("apps/web/{file}")).ok();
        assert_eq!(page_at(&project, &setup, address), expected, "{address}");
    }
    let routes = list(&project, &setup).unwrap();
    assert_eq!(routes.iter().map(|route| route.address.as_str()).collect::<Vec<_>>(), listed);
    assert_eq!(front_page(&project, &setup), routes[0].page);
}

#[test]
fn next_has_two_routers() {
    let rows = [
        ("/?from=mail#top", "src/app/(site)/page.tsx"),
        ("/blog/new/", "src/app/blog/new/page.tsx"),
        ("/blog/tides", "src/app/blog/[slug]/page.tsx"),
        ("/blog/2024/tides", "src/app/blog/[...path]/page.tsx"),
        ("/blog", ""),
        ("/shop", "src/app/shop/[[...filter]]/page.js"),
        ("/caf%C3%A9", "src/pages/café.tsx"),
        ("/old", "src/pages/old/index.tsx"),
        ("/legal.html", "public/legal.html"),
        ("/api/ping", ""),
    ];
    let others =
        ["src/app/@modal/page.tsx", "src/app/_draft/page.tsx", "src/pages/_app.tsx", "src/pages/api/ping.ts"];
    check("next", &rows, &others, &["/", "/blog/new", "/caf%C3%A9", "/old"]);
    let rows = [("/", "app/[locale]/page.tsx"), ("/de/team", "app/[locale]/team/page.tsx")];
    check("next", &rows, &[], &["/", "/team"]);
}

#[test]
fn astro_sveltekit_and_nuxt_go_by_their_files() {
    let rows = [
        ("/", "src/pages/index.astro"),
        ("/notes/first", "src/pages/notes/first.md"),
        ("/notes/page-2", "src/pages/notes/page-[number].astro"),
        ("/notes", "src/pages/notes/[...slug].astro"),
    ];
    check("astro", &rows, &["src/pages/_parts/Card.astro", "src/pages/feed.xml.ts"], &["/", "/notes/first"]);
    let rows = [
        ("/", "src/routes/+page.svelte"),
        ("/account", "src/routes/(app)/account/+page@.svelte"),
        ("/item/7", "src/routes/item/[id=integer]/+page.svelte"),
    ];
    check("@sveltejs/kit", &rows, &["src/routes/+layout.svelte"], &["/", "/account"]);
    let rows = [("/", "app/pages/index.vue"), ("/users/7", "app/pages/users/[[id]].vue")];
    check("nuxt", &rows, &["app/app.vue"], &["/", "/users"]);
    check("nuxt", &[("/", "app.vue"), ("/anything", "app.vue")], &[], &["/"]);
}

#[test]
fn a_client_routed_app_answers_with_its_entry() {
    let rows = [("/", "index.html"), ("/users/7?tab=posts", "index.html"), ("/admin/", "admin/index.html")];
    check("vite", &rows, &["src/main.tsx"], &["/", "/admin/index.html"]);
    check("react-scripts", &[("/pricing", "public/index.html")], &[], &["/"]);
}

#[test]
fn only_the_projects_own_server_is_trusted_with_an_unknown_address() {
    check("express", &[("/", ""), ("/about", "public/about.html")], &[], &["/", "/about.html"]);
    let (_folder, project, attached) = project("next", &["app/layout.tsx", "app/page.tsx"]);
    let served = Setup { way: Way::Serve { script: "dev".to_owned() }, ..attached.clone() };
    assert_eq!(page_at(&project, &attached, "/rewritten"), None);
    assert_eq!(page_at(&project, &served, "/rewritten").unwrap().as_str(), "apps/web/app/layout.tsx");
}

#[test]
fn a_page_reaches_the_workspaces_packages_but_not_installed_ones() {
    let (folder, project, setup) = project("vite", &[]);
    let exports =
        r#"{"exports": {".": {"types": "./a.d.ts", "import": "./src/index.ts"}, "./*.css": "./css/*.css"}}"#;
    for (name, text) in [
        (
            "apps/web/index.html",
            r#"<script type="module">import "@kit/ui"; import "@kit/ui/a.css"; import "lib"</script>"#,
        ),
        ("packages/ui/package.json", exports),
        ("packages/ui/src/index.ts", ""),
        ("packages/ui/css/a.css", ""),
        ("node_modules/lib/package.json", r#"{"main": "index.js"}"#),
        ("node_modules/lib/index.js", ""),
        ("node_modules/@kit/.keep", ""),
    ] {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    crate::os::create_link(&folder.path().join("node_modules/@kit/ui"), b"../../packages/ui").unwrap();
    let loaded = crate::page::loads(&project, &front_page(&project, &setup).unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(loaded.iter().map(ProjectPath::as_str)),
        ["packages/ui/src/index.ts", "packages/ui/css/a.css"]
    );
}
