// Matt surfaces under a sun with shadows, a fill light and haze, as in the window.

export const VERTEX = `#version 300 es
uniform mat4 matrix, sun_matrix;
uniform vec3 eye, sunbeam, fill_beam, sun, fill, ambient, panes;
uniform float shadow_texel;
uniform bool is_pane;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour_root;
layout(location = 3) in vec2 texel;
out vec3 in_shade, from_sun, in_suns_view, from_eye;
out vec2 at_texel;

void main() {
  vec3 colour = colour_root.rgb * colour_root.rgb;
  in_shade = colour * (is_pane ? panes : ambient + fill * max(dot(normal, -fill_beam), 0.0));
  from_sun = is_pane ? vec3(0.0) : colour * sun * max(dot(normal, -sunbeam), 0.0);
  // Off the surface, or it would shade itself.
  vec3 lifted = position + (2.2 * normal - sunbeam) * shadow_texel;
  in_suns_view = (sun_matrix * vec4(lifted, 1.0)).xyz * 0.5 + 0.5;
  from_eye = position - eye;
  at_texel = texel;
  gl_Position = matrix * vec4(position, 1.0);
}`;

export const FRAGMENT = `#version 300 es
precision highp float;
uniform highp sampler2DShadow shadows;
uniform sampler2D picture;
uniform vec3 sky;
uniform vec2 haze;
uniform bool has_picture;
in vec3 in_shade, from_sun, in_suns_view, from_eye;
in vec2 at_texel;
out vec4 pixel;

void main() {
  vec2 aside = abs(in_suns_view.xy - 0.5);
  float near = 0.7 / float(textureSize(shadows, 0).x), lit = 0.0;
  for (int corner = 0; corner < 4; corner++) {
    vec2 shift = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
    lit += texture(shadows, in_suns_view + vec3(shift * near, 0.0)) / 4.0;
  }
  lit = max(lit, smoothstep(0.42, 0.5, max(aside.x, aside.y)));
  vec3 colour = in_shade + from_sun * lit;
  if (has_picture) {
    vec4 paint = texture(picture, at_texel);
    if (paint.a < 0.5) discard;
    colour *= paint.rgb * paint.rgb;
  }
  colour = mix(colour, sky, clamp((length(from_eye) - haze.x) / (haze.y - haze.x), 0.0, 1.0));
  pixel = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}`;

export const SHADOW_VERTEX = `#version 300 es
uniform mat4 matrix;
layout(location = 0) in vec3 position;
void main() { gl_Position = matrix * vec4(position, 1.0); }`;

export const SHADOW_FRAGMENT = `#version 300 es
void main() {}`;
