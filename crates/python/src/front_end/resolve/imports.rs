//! Resolves import statements to modules.

use super::{MOST_HOPS, Resolver, Value, all};
use crate::front_end::layout::ancestors;
use crate::front_end::scopes::Import;
use crate::library::{is_check, is_test_library};

pub fn join(folder: &str, name: &str) -> String {
    [folder, name].join(if folder.is_empty() || name.is_empty() { "" } else { "/" })
}

impl Resolver<'_> {
    pub(super) fn imported(&self, import: Import, file: u32, hops: u8) -> Vec<Value> {
        let module = self.module(import, file);
        match import.name {
            Some(name) => self.attribute(&module, name, hops),
            None => vec![module],
        }
    }

    pub(super) fn star_imported(&self, name: &str, file: u32, hops: u8) -> Option<Vec<Value>> {
        let imports = self.scopes(file).star_imports.iter().rev();
        imports.filter(|_| hops <= MOST_HOPS).find_map(|import| match self.module(*import, file) {
            Value::Module { path, .. } => self.global(name, self.modules.file(&path)?, hops + 3),
            Value::Library(module) if is_check(&module, name) => {
                Some(vec![Value::Library(format!("{module}.{name}"))])
            }
            _ => None,
        })
    }

    pub(super) fn member(&self, path: &str, module: &str, name: &str, hops: u8) -> Vec<Value> {
        let (submodule, dotted) = (join(path, name), [module, name].join("."));
        let file = self.modules.file(path);
        let own = file.and_then(|file| self.global(name, file, hops + 1));
        if self.modules.existing.contains(submodule.as_str()) {
            // A package's `from . import name` leads back here, and adds nothing.
            let own = own.into_iter().flatten().filter(|value| *value != Value::Unknown).collect();
            return all([own, vec![Value::Module { path: submodule, name: dotted }]].into_iter());
        }
        own.unwrap_or_else(|| {
            vec![if file.is_some() { Value::Unknown } else { Value::Production(dotted) }]
        })
    }

    fn module(&self, import: Import, file: u32) -> Value {
        let importer = &self.layout.sources[file as usize].path;
        let Some(dots) = import.level.checked_sub(1) else {
            let search = || self.search_path(import.module, importer);
            return self.imported[file as usize].get(import.module, search);
        };
        ancestors(importer).nth(dots as usize).map_or(Value::Unknown, |package| {
            let path = join(package, &import.module.replace('.', "/"));
            Value::Module { name: path.replace('/', "."), path }
        })
    }

    fn search_path(&self, module: &str, importer: &str) -> Value {
        let relative_path = module.replace('.', "/");
        // The folders that pytest, unittest or an editable install puts on `sys.path`.
        let around = ancestors(importer).filter(|folder| !self.modules.packages.contains(folder));
        let configured = self.conventions.import_paths.iter().map(String::as_str);
        let mut paths =
            around.chain(configured).chain(["src", "lib"]).map(|root| join(root, &relative_path));
        // The name of a known test library always means that library, not a folder of the project.
        let is_module = |path: &String| {
            self.modules.existing.contains(path.as_str()) && !is_test_library(module)
        };
        match paths.find(is_module) {
            Some(path) => Value::Module { path, name: module.to_owned() },
            None => Value::Library(module.to_owned()),
        }
    }
}
