// Makes the files in this folder with the encoders that people use, from a model and an image defined here.
//
//     npm install @gltf-transform/cli gltfpack ktx2-encoder && npm exec -c 'node make.mjs'

import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import { encodeToKTX2 } from "ktx2-encoder";
import sharp from "sharp";

// Quadrants: red and green above, blue and half-transparent white below.
const [width, height] = [32, 16];
const quadrants = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 128]];
const range = (count) => [...Array(count).keys()];
const data = new Uint8Array(range(height).flatMap((y) => range(width).flatMap((x) => quadrants[2 * (y >> 3) + (x >> 4)])));
const image = () => sharp(data, { raw: { width, height, channels: 4 } });
const png = await image().png().toBuffer();
await image().webp({ quality: 95 }).toFile("quadrants.webp");
const options = { generateMipmap: true, imageDecoder: async () => ({ data, width, height }) };
writeFileSync("quadrants-etc1s.ktx2", await encodeToKTX2(png, { ...options, isUASTC: false }));
writeFileSync("quadrants-uastc.ktx2", await encodeToKTX2(png, { ...options, isUASTC: true, needSupercompression: true }));

// A curved sheet of 4 x 4 vertices on two joints, with a morph target and a clip.
const document = new Document();
const buffer = document.createBuffer();
const accessor = (type, values, kind = Float32Array) =>
  document.createAccessor().setType(type).setBuffer(buffer).setArray(new kind(values));
const each = (value) => range(16).flatMap((vertex) => value((vertex % 4) / 3, (vertex >> 2) / 3));
const cells = range(11).filter((vertex) => vertex % 4 < 3);
const texture = document.createTexture().setImage(png).setMimeType("image/png");
const primitive = document.createPrimitive()
  .setIndices(accessor("SCALAR", cells.flatMap((v) => [v, v + 1, v + 5, v, v + 5, v + 4]), Uint16Array))
  .setAttribute("POSITION", accessor("VEC3", each((u, v) => [Math.sin(u), 2 * v, Math.cos(u)])))
  .setAttribute("NORMAL", accessor("VEC3", each((u) => [Math.sin(u), 0, Math.cos(u)])))
  .setAttribute("TEXCOORD_0", accessor("VEC2", each((u, v) => [0.25 + u / 2, 1 - v])))
  .setAttribute("COLOR_0", accessor("VEC4", each((u, v) => [u, v, 0.5, 1])))
  .setAttribute("JOINTS_0", accessor("VEC4", each(() => [0, 1, 0, 0]), Uint8Array))
  .setAttribute("WEIGHTS_0", accessor("VEC4", each((u, v) => [0.9 - 0.8 * v, 0.1 + 0.8 * v, 0, 0])))
  .addTarget(document.createPrimitiveTarget().setAttribute("POSITION", accessor("VEC3", each((u, v) => [0, 0, u * v]))))
  .setMaterial(document.createMaterial("cloth").setBaseColorTexture(texture));
const top = document.createNode("top").setTranslation([0, 1, 0]);
const base = document.createNode("base").addChild(top);
const bind = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1];
const skin = document.createSkin().addJoint(base).addJoint(top).setInverseBindMatrices(accessor("MAT4", [0, 1].flatMap(bind)));
const sheet = document.createNode("sheet").setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin);
document.getRoot().setDefaultScene(document.createScene().addChild(base).addChild(sheet));
const sampler = document.createAnimationSampler()
  .setInput(accessor("SCALAR", [0, 0.1]))
  .setOutput(accessor("VEC4", [0, 0, 0, 1, 0, 0, 0.6, 0.8]));
const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(top).setTargetPath("rotation");
document.createAnimation("bend").addSampler(sampler).addChannel(channel);
await new NodeIO().write("plain.glb", document);

execSync("gltf-transform draco plain.glb draco.glb");
execSync("gltf-transform meshopt plain.glb meshopt.glb");
execSync("gltfpack -i plain.glb -o gltfpack.glb -kn");
execSync("gltfpack -i plain.glb -o gltfpack-ext.glb -kn -cc -vpf");
execSync("gltfpack -i plain.glb -o gltfpack-khr.glb -kn -cz");
