// Neurons: lit spheres, with a halo when they fire and a ring when a pulse arrives.

struct Sphere {
    @builtin(position) clip: vec4f,
    // From the centre, in radii.
    @location(0) @interpolate(linear) offset: vec2f,
    @location(1) @interpolate(flat) left_colour_and_opacity: vec4f,
    @location(2) @interpolate(flat) right_colour_and_clarity: vec4f,
    @location(3) @interpolate(flat) radius_fire_pulse_reach: vec4f,
}

const SMALLEST_PX: f32 = 0.8;

fn sphere(index: u32, vertex: u32, only_solid: bool) -> Sphere {
    let known = min(index, frame.neuron_count - 1u);
    let neuron = neurons[known];
    let emphasis = neuron.flags & EMPHASIS_MASK;
    let centre = view_position(known);
    let fire = glows[fire_slot(known)];

    let reached = f32(frame.reveals) * eased_in(age_of(neuron.first_arrival));
    let fired = f32(frame.reveals) * eased_in(age_of(neuron.first_fire) - f32(frame.report_lag));
    let state = mix(max(opacity_of(emphasis), reached * frame.ghost_opacity), 1.0, fired);
    let on_path = emphasis == BOLD_PATH;
    let is_input = (neuron.flags & IS_INPUT) != 0u;
    let is_output = (neuron.flags & IS_OUTPUT) != 0u;
    let in_crowd = mix(frame.neuron_gain, 1.0, select(0.0, 0.4, is_input | is_output));
    let gain = select(in_crowd, sqrt(path_glyph_opacity()), on_path);
    let radius = max(frame.neuron_radius, 0.75 * glyph_radius(emphasis, centre.z)) * (1.0 + 0.25 * fire);
    let true_px = radius * frame.focal_px / centre.z;
    let radius_px = max(true_px, SMALLEST_PX);
    let present = near_fade(centre.z) * (true_px * true_px) / (radius_px * radius_px);
    let opacity = max(select(state, 1.0, on_path) * gain, fire * sqrt(gain)) * present;
    let pulse = glows[pulse_slot(known)] * present * smoothstep(4.0, 9.0, radius_px);

    let margin = 1.0 + 1.0 / radius_px;
    let halo = select(margin, max(margin, mix(1.5, 2.5, smoothstep(2.0, 10.0, radius_px))), fire + pulse > 0.0);
    let reach = select(halo, 1.0, only_solid);
    let left = select(select(frame.hidden.rgb, frame.output.rgb, is_output), frame.input.rgb, is_input);
    let right = select(left, frame.output.rgb, is_output);

    let offset = corner_of(vertex) * reach;
    let is_for_this_pass = select(opacity + pulse > 0.0, opacity > 0.98, only_solid);
    let shown = index < frame.neuron_count && centre.z > frame.near && is_for_this_pass;
    // The solid middle is a hair nearer, so that no rounding lets the second pass paint over it.
    let depth = centre.z * select(1.0, 0.9999, only_solid);
    let clip = select(NOWHERE, to_clip(to_pixel(centre) + offset * radius_px, depth), shown);
    let clear = clarity_with(emphasis, centre.z);
    let effects = vec4f(radius_px, fire * present, pulse, halo);
    return Sphere(clip, offset, vec4f(left, opacity), vec4f(right, clear), effects);
}

@vertex
fn solid_vertex(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Sphere {
    return sphere(entry_of(instance, vertex).element, vertex, true);
}

@vertex
fn neuron_vertex(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Sphere {
    return sphere(entry_of(instance, vertex).element, vertex, false);
}

// Here an entry is the first of a whole batch of neurons.
@vertex
fn cluster_vertex(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Sphere {
    return sphere(entries[instance].element + vertex / 4u, vertex, false);
}

fn shade(in: Sphere) -> vec4f {
    let radius_px = in.radius_fire_pulse_reach.x;
    let fire = in.radius_fire_pulse_reach.y;
    let opacity = in.left_colour_and_opacity.a;
    let clear = in.right_colour_and_clarity.a;
    let base = mix(in.left_colour_and_opacity.rgb, in.right_colour_and_clarity.rgb, coverage(in.offset.x * radius_px));
    let off_centre = length(in.offset);

    let normal = vec3f(in.offset, sqrt(max(1.0 - off_centre * off_centre, 0.0)));
    let diffuse = clamp(0.25 + 0.75 * dot(normal, LIGHT), 0.0, 1.0);
    let mirror = max(dot(normal, normalize(LIGHT + vec3f(0.0, 0.0, 1.0))), 0.0);
    let rim = (1.0 - normal.z) * (1.0 - normal.z);
    let lit = base * (0.13 + 0.87 * diffuse * diffuse + 0.16 * rim) + 0.4 * pow(mirror, 56.0);
    // A fire first lights the neuron's own colour, and turns it white-hot only at its peak. On white,
    // it keeps its colour and shading, and the halo tells.
    let heat = select(fire * fire * (0.08 + 0.9 * normal.z * normal.z), 0.0, frame.light_ground == 1u);
    let hot = mix(base, frame.excited.rgb, heat);
    // A ghost is glass: unshaded, clear in the middle and denser at the rim.
    let solidity = smoothstep(0.0, 0.8, opacity);
    let resting = mix(base, lit, max(solidity, 0.5));
    let glowing = mix(resting, hot, fire * (2.0 - fire) * (1.0 - 0.6 * f32(frame.light_ground)));
    let colour = mix(frame.ground.rgb, glowing, mix(clear, 1.0, max(0.2, fire)));
    let alpha = coverage((1.0 - off_centre) * radius_px) * min(opacity * mix(0.7 + 2.2 * rim, 1.0, solidity), 1.0);

    let fading = clamp((in.radius_fire_pulse_reach.w - off_centre) / (in.radius_fire_pulse_reach.w - 1.0), 0.0, 1.0);
    let falloff = fading * fading * select(0.6 * fading * fading, 1.0, frame.light_ground == 1u);
    let halo = fire * opacity * mix(clear, 1.0, 0.5) * falloff;
    let ring = 0.6 * in.radius_fire_pulse_reach.z * coverage((0.035 - abs(off_centre - 1.42)) * radius_px);
    let around = max(halo, ring) * (1.0 - alpha);
    let halo_colour = mix(base, frame.excited.rgb, select(0.06, 1.0, frame.light_ground == 1u));
    return vec4f(colour * alpha + halo_colour * around, alpha + around);
}

// The opaque middle of a solid neuron. It alone writes depth, so ghosts never hide anything.
@fragment
fn solid_fragment(in: Sphere) -> @location(0) vec4f {
    if (1.0 - length(in.offset)) * in.radius_fire_pulse_reach.x < 0.5 {
        discard;
    }
    let colour = shade(in);
    return vec4f(colour.rgb / colour.a, 1.0);
}

@fragment
fn neuron_fragment(in: Sphere) -> @location(0) vec4f {
    return shade(in);
}
