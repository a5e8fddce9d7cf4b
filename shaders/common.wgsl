// What every pass shares: the frame, the network, and how a synapse is shaped and coloured.
// View space has x right, y up and z as the depth. Pixels count from the top left. Colours are linear.
//
// No `if`, `&&` or `||` may test uniforms alone: Mesa's software driver would build their values into the
// shader and compile it again for every frame.

struct Frame {
    view_from_world: mat4x4f,
    ground: vec4f,
    input: vec4f,
    hidden: vec4f,
    output: vec4f,
    excitatory: vec4f,
    inhibitory: vec4f,
    excited: vec4f,
    // Opacity by emphasis: off the path, faint, bold, and with no trace the starting state.
    opacity: vec4f,
    size_px: vec2f,
    focal_px: f32,
    near: f32,
    // The moment is tick + fraction. An f32 could not hold the sum in a long run.
    tick: u32,
    fraction: f32,
    end_tick: u32,
    report_lag: u32,
    rise: f32,
    afterglow: f32,
    reveals: u32,
    ghost_opacity: f32,
    neuron_radius: f32,
    charge_radius: f32,
    path_radius_px: f32,
    neuron_count: u32,
    // Opacities that keep a dense network from turning into fog.
    neuron_gain: f32,
    synapse_gain: f32,
    charge_gain: f32,
    fog_floor: f32,
    fog_start: f32,
    fog_rate: f32,
    // Between these depths a synapse passes from impostors to splats.
    bold_near: f32,
    bold_far: f32,
    // The part of the frame that the ink buffer holds.
    ink_origin: vec2i,
    ink_size: vec2i,
    synapse_count: u32,
    volley_count: u32,
    shows_charges: u32,
    light_ground: u32,
    // Where many lines cross every pixel, each is a row of dots this far apart. Otherwise 0.
    dot_spacing_px: f32,
    peak_glow: f32,
    widest_px_at_depth_1: f32,
}

struct Neuron {
    x: f32,
    y: f32,
    z: f32,
    flags: u32,
    first_fire: u32,
    first_arrival: u32,
}

struct Synapse {
    source: u32,
    destination: u32,
    delay: u32,
    // Flags in the low byte, then the width in 1/1024 of a neuron radius, then the bend in signed 1/2048.
    look: u32,
}

const EMPHASIS_MASK: u32 = 3u;
const BOLD_PATH: u32 = 2u;
const IS_INPUT: u32 = 4u;
const IS_OUTPUT: u32 = 8u;
const IS_INHIBITORY: u32 = 4u;
const ALWAYS_IMPOSTOR: u32 = 8u;
const NOTHING: u32 = 0xffffffffu;

// In neuron radii.
const CONE_LENGTH: f32 = 0.95;
// A cone is denser than its line, since it is what shows the direction.
const CONE_DENSITY: f32 = 1.6;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> neurons: array<Neuron>;
@group(0) @binding(2) var<storage, read> synapses: array<Synapse>;

// The time since a tick; negative before it.
fn age_of(tick: u32) -> f32 {
    return select(-f32(tick - frame.tick), f32(frame.tick - tick), frame.tick >= tick) + frame.fraction;
}

fn eased_in(age: f32) -> f32 {
    return smoothstep(-frame.rise, 0.0, age);
}

// Peaks at the moment of the event.
fn glow_at(age: f32) -> f32 {
    let left = 1.0 - smoothstep(0.0, frame.afterglow, age);
    return frame.peak_glow * eased_in(age) * left * mix(0.5, 1.0, left);
}

fn view_position(neuron: u32) -> vec3f {
    return (frame.view_from_world * vec4f(neurons[neuron].x, neurons[neuron].y, neurons[neuron].z, 1.0)).xyz;
}

fn to_pixel(view: vec3f) -> vec2f {
    return 0.5 * frame.size_px + vec2f(view.x, -view.y) * frame.focal_px / view.z;
}

// Distant things fade, which shows depth.
fn clarity(depth: f32) -> f32 {
    return mix(frame.fog_floor, 1.0, exp2(-frame.fog_rate * max(depth - frame.fog_start, 0.0)));
}

// Things dissolve before they reach the eye, so that one can fly into a network.
fn near_fade(depth: f32) -> f32 {
    return smoothstep(frame.near, 4.0 * frame.near, depth);
}

fn opacity_of(emphasis: u32) -> f32 {
    let pair = select(frame.opacity.xy, frame.opacity.zw, emphasis >= 2u);
    return select(pair.x, pair.y, (emphasis & 1u) == 1u);
}

// The neurons and charge points of a bold path stay solid for longer than its lines as it grows.
fn path_glyph_opacity() -> f32 {
    return min(12.0 * frame.opacity.z * frame.opacity.z, 1.0);
}

// A bold path cuts through the fog, unless it is a crowd itself.
fn clarity_with(emphasis: u32, depth: f32) -> f32 {
    return mix(clarity(depth), 1.0, select(0.0, path_glyph_opacity(), emphasis == BOLD_PATH));
}

// How strongly an event shows.
fn event_strength(emphasis: u32) -> f32 {
    return select(frame.opacity.y, 1.0, emphasis >= BOLD_PATH);
}

// The neuron radius that sizes a glyph. A bold path stays large enough to see in any network.
fn glyph_radius(emphasis: u32, depth: f32) -> f32 {
    let least = select(0.0, frame.path_radius_px * depth / frame.focal_px, emphasis == BOLD_PATH);
    return max(frame.neuron_radius, least);
}

struct Curve {
    a: vec3f,
    b: vec3f,
    c: vec3f,
    d: vec3f,
    radius: f32,
    // Where it leaves the source's surface, where its cone starts, and where it meets the target's.
    start: f32,
    neck: f32,
    tip: f32,
}

fn bend_of(synapse: Synapse) -> f32 {
    return f32(bitcast<i32>(synapse.look) >> 16u) / 2048.0;
}

// `Curve::of` in `src/scene/curve.rs` is the same curve, for picking.
fn synapse_curve(synapse: Synapse) -> Curve {
    let a = view_position(synapse.source);
    let d = view_position(synapse.destination);
    let side = cross(d - a, a + d);
    let bow = side * (bend_of(synapse) * distance(a, d) * (4.0 / 3.0) * inverseSqrt(max(dot(side, side), 1e-30)));
    let is_loop = synapse.source == synapse.destination;
    let handle = select(0.0, bend_of(synapse) * frame.neuron_radius * (4.0 / 3.0), is_loop);
    let b = mix(a, d, 1.0 / 3.0) + bow + vec3f(-0.9, 1.0, 0.0) * handle;
    let c = mix(a, d, 2.0 / 3.0) + bow + vec3f(0.9, 1.0, 0.0) * handle;

    let radius = glyph_radius(synapse.look & EMPHASIS_MASK, 0.5 * (a.z + d.z));
    // A loop slows as it leaves its neuron, so it takes longer to cover a radius.
    let per_radius = radius / max(3.0 * distance(a, b), 1e-12) * select(1.0, 1.2, is_loop);
    let start = min(per_radius, 0.3);
    let neck = max(1.0 - start - CONE_LENGTH * per_radius * select(1.0, 1.35, is_loop), 0.5);
    return Curve(a, b, c, d, radius, start, neck, 1.0 - start);
}

fn curve_at(curve: Curve, along: f32) -> vec3f {
    let left = 1.0 - along;
    return left * left * (left * curve.a + 3.0 * along * curve.b)
        + along * along * (3.0 * left * curve.c + along * curve.d);
}

// The share of a synapse, and of its charge points, that impostors draw. Splats draw the rest.
fn impostor_share(synapse: Synapse, curve: Curve) -> f32 {
    let by_size = 1.0 - smoothstep(frame.bold_near, frame.bold_far, 0.5 * (curve.a.z + curve.d.z));
    return select(by_size, 1.0, (synapse.look & ALWAYS_IMPOSTOR) != 0u);
}

fn sign_colour(synapse: Synapse) -> vec3f {
    return select(frame.excitatory.rgb, frame.inhibitory.rgb, (synapse.look & IS_INHIBITORY) != 0u);
}

struct Stroke {
    width: f32,
    // Opacity before and behind the first charge point, and how far along the curve that point is.
    unused: f32,
    used: f32,
    front: f32,
    glow: f32,
    // Where the cone starts along the curve, and the radius of its base.
    neck: f32,
    cone_radius: f32,
}

fn synapse_stroke(synapse: Synapse, curve: Curve, glow: f32) -> Stroke {
    let emphasis = synapse.look & EMPHASIS_MASK;
    let on_path = emphasis == BOLD_PATH;
    let resting = f32((synapse.look >> 8u) & 255u) / 1024.0;
    // Seen from close by, a crowd's wide, faint lines would run together. Narrow ones with the same ink do not.
    let widest_px = frame.widest_px_at_depth_1 / max(0.5 * (curve.a.z + curve.d.z), frame.near);
    let narrowing = clamp(widest_px / 2.0, 1.0, max(0.7 / frame.synapse_gain, 1.0));
    let width = curve.radius * select(resting / narrowing, 0.05 + max(resting, 0.14), on_path) * (1.0 + 0.7 * glow);
    let gain = select(frame.synapse_gain * narrowing, frame.opacity.z, on_path);
    let lit = min(2.5 * gain, 1.0) * glow;
    let unused = select(opacity_of(emphasis), 1.0, on_path) * gain;
    let used = select(unused, gain, frame.reveals == 1u);
    let flown = age_of(neurons[synapse.source].first_fire) / f32(synapse.delay);
    let front = select(mix(curve.start, curve.tip, clamp(flown, 0.0, 2.0)), 0.0, flown < 0.0);
    return Stroke(width, max(unused, lit), max(used, lit), front, glow, curve.neck, 0.14 * curve.radius + 0.85 * width);
}

// An arrival lights the receiving end most.
fn whiteness(stroke: Stroke, along: f32) -> f32 {
    let heat = stroke.glow * stroke.glow * along * along * along;
    // Yellow would turn blue to brown and hide the sign, so on white a synapse only swells.
    return select(0.55 * heat, 0.0, frame.light_ground == 1u);
}

struct Piece {
    head: vec3f,
    tail: vec3f,
    along: vec2f,
}

// The chord between two places on a curve, cut off at the near plane. Nothing is left if its depth is less.
fn visible_piece(curve: Curve, along: vec2f) -> Piece {
    let head = curve_at(curve, along.x);
    let tail = curve_at(curve, along.y);
    let crossing = clamp((frame.near - head.z) / select(tail.z - head.z, 1.0, tail.z == head.z), 0.0, 1.0);
    let kept = vec2f(select(0.0, crossing, head.z < frame.near), select(1.0, crossing, tail.z < frame.near));
    return Piece(mix(head, tail, kept.x), mix(head, tail, kept.y), mix(along.xx, along.yy, kept));
}

fn is_behind_eye(piece: Piece) -> bool {
    return min(piece.head.z, piece.tail.z) < 0.99 * frame.near;
}

struct ChargePoint {
    position: vec3f,
    radius_px: f32,
    opacity: f32,
}

fn charge_point(synapse: Synapse, curve: Curve, sent: u32, emphasis: u32) -> ChargePoint {
    let flown = age_of(sent) / f32(synapse.delay);
    let position = curve_at(curve, mix(curve.start, curve.tip, flown));
    let on_path = emphasis == BOLD_PATH;
    // In a crowd, a point close to the eye must not pass for a firing neuron.
    let largest = position.z / frame.focal_px * frame.size_px.y * mix(0.003, 0.03, frame.synapse_gain);
    let radius = select(min(frame.charge_radius, largest), 0.38 * curve.radius, on_path);
    let in_flight = (flown >= 0.0) & (flown < 1.0) & (frame.tick < frame.end_tick) & (position.z > frame.near);
    let eased = smoothstep(-0.03, 0.03, flown) * (1.0 - smoothstep(0.96, 1.0, flown));
    let in_crowd = frame.charge_gain * event_strength(emphasis) * sqrt(clarity(position.z));
    let strength = select(in_crowd, path_glyph_opacity(), on_path);
    let opacity = select(0.0, eased * strength * near_fade(position.z), in_flight);
    return ChargePoint(position, radius * frame.focal_px / position.z, opacity);
}

// How much of a charge point has the colour of activity; the rest has its synapse's.
fn charge_whiteness() -> f32 {
    return select(0.5, 0.0, frame.light_ground == 1u);
}

// The ink buffer holds optical depths for each pixel, in this order and in fixed point.
const EXCITATORY_INK: u32 = 0u;
const INHIBITORY_INK: u32 = 1u;
const ACTIVE_INK: u32 = 2u;
const INKS: u32 = 3u;
const INK_UNIT: f32 = 32768.0;

// The glow buffer holds each neuron's fire and pulse, then each synapse's arrival.
fn fire_slot(neuron: u32) -> u32 {
    return 2u * neuron;
}

fn pulse_slot(neuron: u32) -> u32 {
    return 2u * neuron + 1u;
}

fn arrival_slot(synapse: u32) -> u32 {
    return 2u * frame.neuron_count + synapse;
}
