//! Clip packs: folders and patterns of files.

use std::path::Path;

use throng::import::Importer;

use crate::fixture::{BVH, Gltf};

fn names(pack: &Path) -> Result<Vec<String>, String> {
    let models = Importer::new().load_clips(pack).map_err(|error| error.to_string())?;
    Ok(models.iter().map(|model| Path::new(model.name()).file_name().unwrap().to_string_lossy().into_owned()).collect())
}

#[test]
fn a_pack_is_the_files_that_move_in_the_order_of_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().join("moves [v2]");
    std::fs::create_dir_all(pack.join("old.bvh")).unwrap();
    for name in ["walk.bvh", "run_b.BVH", "Run_a.bvh", "turn[1].bvh"] {
        std::fs::write(pack.join(name), BVH).unwrap();
    }
    std::fs::write(pack.join("model.glb"), Gltf::triangle().glb()).unwrap();
    for litter in ["._walk.bvh", "License.txt", "walk.bvh.meta"] {
        std::fs::write(pack.join(litter), "no clip").unwrap();
    }
    assert_eq!(names(&pack).unwrap(), ["Run_a.bvh", "run_b.BVH", "turn[1].bvh", "walk.bvh"]);
    assert_eq!(names(&pack.join("run_*")).unwrap(), ["Run_a.bvh", "run_b.BVH"]);
    assert_eq!(names(&pack.join("turn[1].bvh")).unwrap(), ["turn[1].bvh"]);

    assert!(names(&pack.join("*.fbx")).unwrap_err().contains("*.fbx: has no FBX, glTF, VRMA or BVH file"));
    assert!(names(&pack.join("*.glb")).unwrap_err().contains("has no clip that moves"));
    std::fs::write(pack.join("jump.bvh"), &BVH[..40]).unwrap();
    assert!(names(&pack).unwrap_err().contains("jump.bvh"));
}
