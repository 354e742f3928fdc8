//! Which files a model may read, and how their names may be spelt.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use throng::import::{self, ImportError, Importer};

use crate::fixture::{Gltf, Loaded, base64, load};

/// A temporary folder with a model's place at `assets/people/model.vrm`, and its buffer at each of some paths.
struct Tree(tempfile::TempDir);

impl Tree {
    fn new(buffers: &[&str]) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(tree.path("assets/people")).unwrap();
        for path in buffers.iter().map(|name| tree.path(name)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, Gltf::triangle().buffer).unwrap();
        }
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn load(&self, importer: &Importer, uri: &str) -> Loaded {
        let path = self.path("assets/people/model.vrm");
        fs::write(&path, Gltf::triangle().text_with(uri)).unwrap();
        importer.load(path)
    }

    #[track_caller]
    fn assert_outside(&self, importer: &Importer, uri: &str) {
        let message = self.load(importer, uri).expect_err(uri).to_string();
        assert!(message.contains("outside the asset root"), "{message}");
    }
}

#[test]
fn names_are_found_however_they_are_spelt() {
    let tree = Tree::new(&[
        "assets/people/Data/é b.bin",
        "assets/people/50%25.bin",
        "assets/people/100%.bin",
        "assets/people/C#/a#1.bin",
        "assets/up.bin",
    ]);
    let absolute = tree.path("assets/up.bin");
    let uris = [
        "Data/é b.bin",
        "Data/%C3%A9%20b.bin",
        "Data/%E9%20b.bin",
        r".\data\É B.BIN",
        "Data%5Cé b.bin",
        "50%25.bin",
        "100%.bin",
        "100%25.bin",
        "../up.bin",
        "../up.bin?v=2/3",
        "Data/%C3%A9%20b.bin#start",
        "C#/a#1.bin",
        "../people/./100%.bin",
        r"C:\Users\me\100%.bin",
        "/gone/100%.bin",
        "file:///C:/work/100%25.bin",
        absolute.to_str().unwrap(),
    ];
    for uri in uris {
        assert_eq!(tree.load(&Importer::new(), uri).expect(uri).parts().len(), 1);
    }
}

#[test]
fn nothing_outside_the_asset_root_is_read() {
    let tree = Tree::new(&["private.bin", "assets/up.bin"]);
    let absolute = tree.path("private.bin");
    for uri in [
        "../../private.bin",
        r"..\..\private.bin",
        "%2E%2E/%2e%2e/private.bin",
        "../../gone.bin",
        "../../private.bin?v=2",
        absolute.to_str().unwrap(),
    ] {
        tree.assert_outside(&Importer::new(), uri);
    }
    tree.load(&Importer::new().asset_root(tree.path("")), "../../private.bin").unwrap();
    tree.assert_outside(&Importer::new().asset_root(tree.path("assets/people")), "../up.bin");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_asset_root() {
    let tree = Tree::new(&["private.bin"]);
    std::os::unix::fs::symlink(tree.path("private.bin"), tree.path("assets/people/link.bin")).unwrap();
    tree.assert_outside(&Importer::new(), "link.bin");
}

#[test]
fn a_resolver_sees_only_relative_paths() {
    let asked = |uri: &str| {
        let mut names = Vec::new();
        let loaded = Importer::new().load_bytes("model", Gltf::triangle().text_with(uri).as_bytes(), |name| {
            names.push(name.to_owned());
            Err(ErrorKind::NotFound.into())
        });
        (names, loaded.unwrap_err().to_string())
    };
    assert_eq!(asked(r".\data\a%20b.bin").0, ["data/a b.bin", "data/a%20b.bin"]);
    assert_eq!(asked("/data/a.bin").0, ["a.bin"]);
    assert_eq!(asked(r"D:\data\a.bin").0, ["a.bin"]);
    let (names, message) = asked("https://models.invalid/a.bin");
    assert!(names.is_empty() && message.contains("is a URL"), "{names:?}: {message}");
}

#[test]
fn data_uris_are_read_in_every_spelling() {
    let gltf = Gltf::character();
    let data = base64(&gltf.buffer);
    let uris = [
        format!("data:application/gltf-buffer;base64,{data}"),
        format!("DATA:application/octet-stream;charset=utf-8;BASE64,{}", data.trim_end_matches('=')),
        format!("data:;base64,{}\r\n{}", &data[..76], data[76..].replace('/', "_").replace('=', "%3D")),
        format!("data:,{}", gltf.buffer.iter().map(|byte| format!("%{byte:02x}")).collect::<String>()),
    ];
    for uri in uris {
        assert_eq!(load(gltf.text_with(&uri)).expect(&uri).meshes(), gltf.model().meshes());
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let tree = Tree::new(&[]);
    let error = import::load(tree.path("gone.glb")).unwrap_err();
    assert!(matches!(&error, ImportError::Unreadable { error, .. } if error.kind() == ErrorKind::NotFound));
    assert!(error.to_string().contains("gone.glb: "), "{error}");
    assert!(import::load(tree.path("assets")).unwrap_err().to_string().ends_with("is a folder, not a file"));
    fs::write(tree.path("assets/a.bin"), "version https://git-lfs.github.com/spec/v1\n").unwrap();
    assert!(tree.load(&Importer::new(), "../a.bin").unwrap_err().to_string().contains("a.bin\": is a Git LFS pointer"));
}

#[test]
fn a_model_lists_the_files_that_were_read_with_it() {
    let tree = Tree::new(&["assets/data/Mesh.bin"]);
    let model = tree.load(&Importer::new(), "../data/mesh.bin").unwrap();
    assert_eq!(model.side_files(), [tree.path("assets/data/Mesh.bin")]);
}
