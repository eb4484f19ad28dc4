//! Which package manager a project uses.

use std::path::Path;

use super::workspace::surroundings;
use crate::project::package_json;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manager {
    Npm,
    Pnpm,
    Yarn,
    Bun,
}

/// npm comes last, since its lock file is the one that people leave behind by accident.
const SIGNS: [(&str, Manager); 6] = [
    ("pnpm-lock.yaml", Manager::Pnpm),
    ("pnpm-workspace.yaml", Manager::Pnpm),
    ("yarn.lock", Manager::Yarn),
    ("bun.lock", Manager::Bun),
    ("bun.lockb", Manager::Bun),
    ("package-lock.json", Manager::Npm),
];

impl Manager {
    /// By the nearest `packageManager` field or lock file, which for a workspace is in a folder above.
    pub fn of(folder: &Path) -> Self {
        let named_in = |folder: &Path| {
            let package = package_json(folder);
            let name = package["packageManager"].as_str().and_then(|field| field.split('@').next());
            let named = SIGNS.iter().find(|(_, manager)| Some(manager.program()) == name);
            named.or_else(|| SIGNS.iter().find(|(file, _)| folder.join(file).is_file()))
        };
        surroundings(folder).find_map(named_in).map_or(Self::Npm, |(_, manager)| *manager)
    }

    pub fn program(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pnpm => "pnpm",
            Self::Yarn => "yarn",
            Self::Bun => "bun",
        }
    }

    pub fn run_command(self, script: &str) -> String {
        format!("{} run {script}", self.program())
    }

    pub fn install_command(self) -> String {
        format!("{} install", self.program())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_sign_inside_the_repository_counts() {
        let field = ("repo/app/package.json", "\u{feff}{\"packageManager\": \"yarn@4.1.0\"}");
        let cases: [(&[(&str, &str)], _); 5] = [
            (&[("yarn.lock", "")], Manager::Npm),
            (&[("repo/pnpm-workspace.yaml", "")], Manager::Pnpm),
            (&[("repo/app/bun.lock", ""), ("repo/app/package-lock.json", "")], Manager::Bun),
            (&[("repo/pnpm-lock.yaml", ""), ("repo/app/package-lock.json", "")], Manager::Npm),
            (&[field, ("repo/app/package-lock.json", "")], Manager::Yarn),
        ];
        for (files, manager) in cases {
            let root = tempfile::tempdir().unwrap();
            for folder in ["repo/.git", "repo/app"] {
                std::fs::create_dir_all(root.path().join(folder)).unwrap();
            }
            files.iter().for_each(|(name, text)| std::fs::write(root.path().join(name), text).unwrap());
            assert_eq!(Manager::of(&root.path().join("repo/app")), manager, "{files:?}");
        }
    }
}
