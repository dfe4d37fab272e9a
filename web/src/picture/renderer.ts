// Draws the triangles that the engine gives, in the layout of engine/page/meshes.rs.

import type { Bytes } from "../engine/bytes";
import type { Mesh, Meshes, Range, View } from "../engine/protocol";
import { FRAGMENT, SHADOW_FRAGMENT, SHADOW_VERTEX, VERTEX } from "./shaders";

type GL = WebGL2RenderingContext;

const CORNER_BYTES = 20;
const SHADOW_SIDE = 2048;
const LIGHTS = ["eye", "sunbeam", "fill_beam", "sun", "fill", "ambient", "sky", "panes"] as const;

interface Uploaded {
  mesh: Mesh;
  layout: WebGLVertexArrayObject;
  buffers: WebGLBuffer[];
}

class Program {
  readonly handle: WebGLProgram;
  readonly #gl: GL;
  readonly #uniforms = new Map<string, WebGLUniformLocation | null>();

  constructor(gl: GL, vertex: string, fragment: string) {
    [this.#gl, this.handle] = [gl, gl.createProgram()];
    const stages = [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ] as const;
    for (const [stage, source] of stages) {
      const shader = gl.createShader(stage);
      if (!shader) continue;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
    }
    gl.linkProgram(this.handle);
  }

  uniform(name: string): WebGLUniformLocation | null {
    if (!this.#uniforms.has(name)) {
      this.#uniforms.set(name, this.#gl.getUniformLocation(this.handle, name));
    }
    return this.#uniforms.get(name) ?? null;
  }
}

/** Whether any of a ball lies within what a matrix shows. */
function isInView(matrix: number[], [x, y, z, radius]: Mesh["bounds"]): boolean {
  const isInside = (row: number, sign: number): boolean => {
    const [a = 0, b = 0, c = 0, d = 0] = [0, 4, 8, 12].map(
      (column) => (matrix[column + 3] ?? 0) + sign * (matrix[column + row] ?? 0),
    );
    return a * x + b * y + c * z + d > -radius * Math.hypot(a, b, c);
  };
  return [0, 1, 2].every((row) => isInside(row, 1) && isInside(row, -1));
}

export class Renderer {
  readonly #gl: GL;
  readonly #surfaces: Program;
  readonly #shadows: Program;
  readonly #shadowMap: WebGLTexture;
  readonly #shadowTarget: WebGLFramebuffer;
  readonly #groups = new Map<string, Uploaded[]>();
  readonly #textures = new Map<number, WebGLTexture>();
  /** What is drawn with until a texture has been decoded, or if it cannot be. */
  readonly #white: WebGLTexture;

  /** `null` where there is no WebGL 2. */
  static on(canvas: HTMLCanvasElement): Renderer | null {
    const gl = canvas.getContext("webgl2", { alpha: false });
    return gl && new Renderer(gl);
  }

  private constructor(gl: GL) {
    this.#gl = gl;
    this.#surfaces = new Program(gl, VERTEX, FRAGMENT);
    this.#shadows = new Program(gl, SHADOW_VERTEX, SHADOW_FRAGMENT);
    this.#white = this.#texture(new ImageData(new Uint8ClampedArray(4).fill(255), 1, 1));
    this.#shadowMap = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.#shadowMap);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    this.#shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.#shadowMap, 0);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  #texture(picture: TexImageSource): WebGLTexture {
    const [gl, texture] = [this.#gl, this.#gl.createTexture()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.generateMipmap(gl.TEXTURE_2D);
    return texture;
  }

  #upload(mesh: Mesh, bytes: Bytes): Uploaded {
    const [gl, layout] = [this.#gl, this.#gl.createVertexArray()];
    const buffers: WebGLBuffer[] = [];
    const fill = (target: number, range: Range): void => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, bytes.subarray(...range), gl.STATIC_DRAW);
      buffers.push(buffer);
    };
    gl.bindVertexArray(layout);
    fill(gl.ELEMENT_ARRAY_BUFFER, mesh.indices);
    fill(gl.ARRAY_BUFFER, mesh.corners);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, CORNER_BYTES, 0);
    gl.vertexAttribPointer(1, 4, gl.BYTE, true, CORNER_BYTES, 12);
    gl.vertexAttribPointer(2, 4, gl.UNSIGNED_BYTE, true, CORNER_BYTES, 16);
    for (const attribute of [0, 1, 2]) gl.enableVertexAttribArray(attribute);
    if (mesh.texture !== null) {
      fill(gl.ARRAY_BUFFER, mesh.texels);
      gl.vertexAttribPointer(3, 2, gl.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(3);
    }
    return { mesh, layout, buffers };
  }

  #drop(name: string): void {
    for (const { layout, buffers } of this.#groups.get(name) ?? []) {
      this.#gl.deleteVertexArray(layout);
      for (const buffer of buffers) this.#gl.deleteBuffer(buffer);
    }
    this.#groups.delete(name);
  }

  async take({ is_map_new, groups, textures }: Meshes, bytes: Bytes): Promise<void> {
    if (is_map_new) for (const name of [...this.#groups.keys()]) this.#drop(name);
    for (const [name, meshes] of groups) {
      this.#drop(name);
      this.#groups.set(
        name,
        meshes.map((mesh) => this.#upload(mesh, bytes)),
      );
    }
    for (const [number, range] of textures) {
      const file = new Blob([bytes.subarray(...range)]);
      const picture = await createImageBitmap(file).catch(() => null);
      this.#gl.deleteTexture(this.#textures.get(number) ?? null);
      this.#textures.delete(number);
      if (picture) this.#textures.set(number, this.#texture(picture));
    }
  }

  #drawMeshes(program: Program, matrix: number[], prepare: (mesh: Mesh) => void): void {
    const gl = this.#gl;
    gl.uniformMatrix4fv(program.uniform("matrix"), false, matrix);
    for (const { mesh, layout } of [...this.#groups.values()].flat()) {
      if (!isInView(matrix, mesh.bounds)) continue;
      // A user's model may have sheets that are seen from both sides.
      if (mesh.texels[1] > mesh.texels[0]) gl.disable(gl.CULL_FACE);
      else gl.enable(gl.CULL_FACE);
      prepare(mesh);
      gl.bindVertexArray(layout);
      gl.drawElements(gl.TRIANGLES, (mesh.indices[1] - mesh.indices[0]) / 4, gl.UNSIGNED_INT, 0);
    }
  }

  /** At so many pixels across and down. */
  draw(view: View, width: number, height: number): void {
    const [gl, program] = [this.#gl, this.#surfaces];
    if (gl.canvas.width !== width || gl.canvas.height !== height) {
      Object.assign(gl.canvas, { width, height });
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#shadowTarget);
    gl.viewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.useProgram(this.#shadows.handle);
    this.#drawMeshes(this.#shadows, view.sun_matrix, () => {});

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    const [red = 0, green = 0, blue = 0] = view.sky.map((level) => level ** (1 / 2.2));
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.useProgram(program.handle);
    for (const name of LIGHTS) gl.uniform3fv(program.uniform(name), view[name]);
    gl.uniform2fv(program.uniform("haze"), view.haze);
    gl.uniform1f(program.uniform("shadow_texel"), view.sun_span / SHADOW_SIDE);
    gl.uniformMatrix4fv(program.uniform("sun_matrix"), false, view.sun_matrix);
    gl.uniform1i(program.uniform("shadows"), 1);
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, this.#shadowMap);
    gl.activeTexture(gl.TEXTURE0);
    this.#drawMeshes(program, view.matrix, ({ is_pane, texture }) => {
      gl.uniform1i(program.uniform("is_pane"), Number(is_pane));
      gl.uniform1i(program.uniform("has_picture"), Number(texture !== null));
      gl.bindTexture(gl.TEXTURE_2D, this.#textures.get(texture ?? -1) ?? this.#white);
    });
  }
}
