package dev.quern.options;

import static java.util.Map.entry;

import dev.quern.options.VulkanOptions.FloatMode;
import dev.quern.options.VulkanOptions.Limits;
import dev.quern.options.VulkanOptions.PodPlace;
import dev.quern.source.BuildException;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The flags with which clspv is told about a device and a host, as changes to {@link
 * VulkanOptions}.
 *
 * <p>A flag takes one dash or two. A value follows {@code =} or, unless it is true or false, is the
 * next word. A list may end in a comma. The other flags refine {@code -profile}, wherever it
 * stands.
 */
public final class ClspvFlags {
    /** These steer clspv's own passes or permit a layout, and change nothing that a host sees. */
    private static final List<String> IGNORED =
            List.of(
                    "decorate-nonuniform",
                    "enable-opaque-pointers",
                    "enable-printf",
                    "inline-entry-points",
                    "long-vector",
                    "name-basic-blocks",
                    "no-dra",
                    "no-inline-single",
                    "no-smsv",
                    "no-vec3-to-vec4",
                    "no-zero-allocas",
                    "relaxed-ubo-layout",
                    "replace-physical-pointer-bitcasts",
                    "rewrite-packed-structs",
                    "scalar-block-layout",
                    "std430-ubo-layout",
                    "untyped-pointers",
                    "vec3-to-vec4");

    /** These trace or tune LLVM's passes. Quern has none of those. */
    private static final List<String> LLVM_SWITCHES =
            List.of(
                    "color",
                    "debug",
                    "debug-pass-manager",
                    "disable-vector-combine",
                    "enable-load-pre",
                    "enable-pre",
                    "enable-scalar-pre",
                    "simplifycfg-sink-common",
                    "stats",
                    "time-passes",
                    "verify-each");

    /** Driver workarounds that Quern has no need of, and dumps of clspv's and LLVM's state. */
    private static final List<String> IGNORED_PREFIXES = List.of("hack-", "print-", "show-");

    private static final List<String> IGNORED_WITH_VALUE =
            List.of(
                    "debug-only",
                    "debug-pass",
                    "filter-passes",
                    "filter-print-funcs",
                    "inline-threshold",
                    "memmove-alloca-limit",
                    "opt-bisect-limit",
                    "print-after",
                    "print-before",
                    "producer-out-file",
                    "spv-khr-fma",
                    "unroll-count",
                    "unroll-threshold",
                    "use-native-builtins");

    private static final List<String> WITH_VALUE =
            List.of(
                    "arch",
                    "denorm-flush-to-zero",
                    "denorm-preserve",
                    "enable-feature-macros",
                    "max-pushconstant-size",
                    "max-ubo-size",
                    "no-16bit-storage",
                    "no-8bit-storage",
                    "printf-buffer-size",
                    "profile",
                    "rounding-mode-rte",
                    "spv-version");

    private static final Map<String, VulkanFeature> FEATURES =
            Map.ofEntries(
                    entry("cl-arm-integer-dot-product", VulkanFeature.ARM_DOT_PRODUCT),
                    entry("cl-arm-non-uniform-work-group-size", VulkanFeature.NON_UNIFORM_GROUPS),
                    entry("cl-kernel-arg-info", VulkanFeature.ARGUMENT_INFO),
                    entry("cluster-pod-kernel-args", VulkanFeature.CLUSTER_POD),
                    entry("constant-args-ubo", VulkanFeature.CONSTANT_ARGUMENTS_IN_UNIFORM_BUFFERS),
                    entry(
                            "distinct-kernel-descriptor-sets",
                            VulkanFeature.DISTINCT_DESCRIPTOR_SETS),
                    entry("fp16", VulkanFeature.FLOAT16),
                    entry("fp64", VulkanFeature.FLOAT64),
                    entry("global-offset", VulkanFeature.GLOBAL_OFFSET),
                    entry("global-offset-push-constant", VulkanFeature.GLOBAL_OFFSET_PUSH_CONSTANT),
                    entry("hack-mul-extended", VulkanFeature.NO_EXTENDED_PRODUCTS),
                    entry("images", VulkanFeature.IMAGES),
                    entry("int8", VulkanFeature.INT8),
                    entry(
                            "module-constants-in-storage-buffer",
                            VulkanFeature.CONSTANTS_IN_STORAGE_BUFFER),
                    entry("physical-storage-buffers", VulkanFeature.PHYSICAL_STORAGE_BUFFERS),
                    entry("work-dim", VulkanFeature.WORK_DIM),
                    // The rest are Quern's own.
                    entry(
                            "implied-storage-capabilities",
                            VulkanFeature.IMPLIED_STORAGE_CAPABILITIES),
                    entry("narrow-products", VulkanFeature.NARROW_PRODUCTS),
                    entry("int16", VulkanFeature.INT16),
                    entry("int64", VulkanFeature.INT64),
                    entry("int64-atomics", VulkanFeature.INT64_ATOMICS),
                    entry("sub-groups", VulkanFeature.SUB_GROUPS),
                    entry("8bit-storage", VulkanFeature.STORAGE_8BIT),
                    entry("16bit-storage", VulkanFeature.STORAGE_16BIT),
                    entry("read-without-format", VulkanFeature.READ_WITHOUT_FORMAT),
                    entry("rgba32-images", VulkanFeature.RGBA32_IMAGES),
                    entry("hack-flush-extremes", VulkanFeature.FLUSH_EXTREMES),
                    entry("hack-hide-merge-masks", VulkanFeature.HIDE_MERGE_MASKS),
                    entry("hack-hide-zero-tests", VulkanFeature.HIDE_ZERO_TESTS),
                    entry("hack-hide-sign-extensions", VulkanFeature.HIDE_SIGN_EXTENSIONS),
                    entry("hack-pin-loop-results", VulkanFeature.PIN_LOOP_RESULTS),
                    entry("hack-retire-idle-lanes", VulkanFeature.RETIRE_IDLE_LANES),
                    entry("hack-no-memory-barriers", VulkanFeature.NO_MEMORY_BARRIERS),
                    entry("hack-no-sub-group-barriers", VulkanFeature.NO_SUB_GROUP_BARRIERS),
                    entry("lanes-follow-ids", VulkanFeature.LANES_FOLLOW_IDS),
                    entry("translated", VulkanFeature.TRANSLATED),
                    entry("word-views", VulkanFeature.WORD_VIEWS),
                    entry("exact-division", VulkanFeature.EXACT_DIVISION),
                    entry("keep-subnormal-doubles", VulkanFeature.FLUSHES_DOUBLES),
                    entry("integer-dot-product", VulkanFeature.INTEGER_DOT_PRODUCT),
                    entry("shader-fma", VulkanFeature.SHADER_FMA),
                    entry("fused-fma", VulkanFeature.FUSED_FMA));

    private static final List<String> POD_SWITCHES = List.of("pod-ubo", "pod-pushconstant");

    private static final List<String> VERSIONS =
            List.of("1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6");
    private static final List<String> WIDTHS = List.of("16", "32", "64");
    private static final List<String> STORAGE_CLASSES = List.of("ssbo", "ubo", "pushconstant");
    private static final List<String> ARCHITECTURES =
            List.of("spir", "spirv32", "spir64", "spirv64");

    private record Setting(String name, String value) {}

    private final List<Setting> settings = new ArrayList<>();
    private final List<String> others = new ArrayList<>();
    private boolean isPhysical;

    private ClspvFlags() {}

    /**
     * Picks the flags out of a command line.
     *
     * @throws BuildException if one has a wrong value
     */
    public static ClspvFlags parse(List<String> words) {
        var flags = new ClspvFlags();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            flags.take(rest.next(), rest);
        }
        var _ = flags.applyTo(VulkanOptions.DEFAULT.withPointerBits(64));
        return flags;
    }

    private void take(String word, Iterator<String> rest) {
        int equals = word.indexOf('=');
        String name = name(word);
        boolean needsValue = WITH_VALUE.contains(name) || IGNORED_WITH_VALUE.contains(name);
        if (!needsValue && !isSwitch(name)) {
            others.add(word);
            return;
        }
        if (equals < 0 && needsValue && !rest.hasNext())
            throw new BuildException("'" + word + "' needs a value");
        var setting =
                new Setting(
                        name,
                        equals >= 0
                                ? word.substring(equals + 1)
                                : needsValue ? rest.next() : "true");
        if (FEATURES.get(name) == VulkanFeature.PHYSICAL_STORAGE_BUFFERS)
            isPhysical = isOn(setting);
        else if (name.equals("profile")) takeProfile(setting);
        else settings.add(setting);
    }

    private void takeProfile(Setting setting) {
        settings.removeIf(earlier -> earlier.name.equals(setting.name));
        settings.addFirst(setting);
    }

    private static String name(String word) {
        int equals = word.indexOf('=');
        String spelling = equals < 0 ? word : word.substring(0, equals);
        return spelling.startsWith("-") ? spelling.substring(word.startsWith("--") ? 2 : 1) : "";
    }

    /** The flags that change a module, without their dashes. */
    public static List<String> names() {
        return Stream.of(FEATURES.keySet(), WITH_VALUE, POD_SWITCHES)
                .flatMap(Collection::stream)
                .sorted()
                .toList();
    }

    /** How many words one of {@link #names} takes up, if this word starts it, or else 0. */
    public static int wordsTakenBy(String word) {
        String name = name(word);
        if (WITH_VALUE.contains(name)) return word.contains("=") ? 1 : 2;
        return FEATURES.containsKey(name) || POD_SWITCHES.contains(name) ? 1 : 0;
    }

    private static boolean isSwitch(String name) {
        return FEATURES.containsKey(name)
                || IGNORED.contains(name)
                || LLVM_SWITCHES.contains(name)
                || IGNORED_PREFIXES.stream().anyMatch(name::startsWith)
                || POD_SWITCHES.contains(name);
    }

    /** The words that are none of these flags, in order. */
    public List<String> others() {
        return List.copyOf(others);
    }

    /** Whether buffers are to be passed by their addresses. */
    public boolean isPhysical() {
        return isPhysical;
    }

    /**
     * The options with the flags' changes.
     *
     * @throws BuildException if they contradict each other
     */
    public VulkanOptions applyTo(VulkanOptions base) {
        VulkanOptions options = base;
        for (Setting setting : settings) options = apply(setting, options);
        if (!isPhysical) return options;
        if (options.pointerBits() != 64)
            throw new BuildException("'-physical-storage-buffers' needs '-arch=spir64'");
        return options.with(VulkanFeature.PHYSICAL_STORAGE_BUFFERS);
    }

    private static VulkanOptions apply(Setting setting, VulkanOptions options) {
        VulkanFeature feature = FEATURES.get(setting.name);
        if (feature != null) return options.with(feature, isOn(setting));
        Limits limits = options.limits();
        return switch (setting.name) {
            case "profile" -> {
                List<String> names = VulkanProfile.names();
                yield options.with(
                        VulkanProfile.values()[
                                names.indexOf(choice(setting, setting.value, names))]);
            }
            case "spv-version" ->
                    options.withSpirvMinor(
                            VERSIONS.indexOf(choice(setting, setting.value, VERSIONS)));
            case "arch" ->
                    options.withPointerBits(
                            choice(setting, setting.value, ARCHITECTURES).endsWith("64") ? 64 : 32);
            case "pod-ubo" -> withPod(setting, options, PodPlace.UNIFORM_BUFFER);
            case "pod-pushconstant" -> withPod(setting, options, PodPlace.PUSH_CONSTANTS);
            case "max-pushconstant-size" ->
                    options.withLimits(
                            new Limits(
                                    size(setting), limits.uniformBuffer(), limits.printfBuffer()));
            case "max-ubo-size" ->
                    options.withLimits(
                            new Limits(
                                    limits.pushConstants(), size(setting), limits.printfBuffer()));
            case "printf-buffer-size" ->
                    options.withLimits(
                            new Limits(
                                    limits.pushConstants(), limits.uniformBuffer(), size(setting)));
            case "no-8bit-storage" -> withoutStorage(setting, options, VulkanFeature.STORAGE_8BIT);
            case "no-16bit-storage" ->
                    withoutStorage(setting, options, VulkanFeature.STORAGE_16BIT);
            case "rounding-mode-rte" ->
                    withMode(setting, options, FloatMode.Kind.ROUND_TO_NEAREST_EVEN);
            case "denorm-preserve" -> withMode(setting, options, FloatMode.Kind.DENORM_PRESERVE);
            case "denorm-flush-to-zero" ->
                    withMode(setting, options, FloatMode.Kind.DENORM_FLUSH_TO_ZERO);
            case "enable-feature-macros" -> withMacros(setting, options);
            default -> options;
        };
    }

    private static VulkanOptions withPod(Setting setting, VulkanOptions options, PodPlace place) {
        if (!isOn(setting)) return options;
        if (options.pod() == PodPlace.FIRST_FIT || options.pod() == place)
            return options.withPod(place);
        throw new BuildException("'-pod-ubo' and '-pod-pushconstant' exclude each other");
    }

    /** Only storage buffers matter, since Quern reads the other two classes as whole words. */
    private static VulkanOptions withoutStorage(
            Setting setting, VulkanOptions options, VulkanFeature feature) {
        return choices(setting, STORAGE_CLASSES).contains("ssbo")
                ? options.without(feature)
                : options;
    }

    private static VulkanOptions withMode(
            Setting setting, VulkanOptions options, FloatMode.Kind kind) {
        for (String width : choices(setting, WIDTHS))
            options = options.with(kind, Integer.parseInt(width));
        return options;
    }

    private static VulkanOptions withMacros(Setting setting, VulkanOptions options) {
        var names =
                new ArrayList<>(Objects.requireNonNullElse(options.languageFeatures(), List.of()));
        names.addAll(items(setting));
        return options.withLanguageFeatures(names);
    }

    /**
     * Whether the value after a switch's {@code =} turns it on.
     *
     * @throws BuildException if it is neither true nor false
     */
    public static boolean isOn(String flag, String value) {
        return isOn(new Setting(flag.substring(1), value));
    }

    private static boolean isOn(Setting setting) {
        String value =
                choice(
                        setting,
                        setting.value.toLowerCase(Locale.ROOT),
                        List.of("0", "1", "false", "true"));
        return value.equals("1") || value.equals("true");
    }

    private static int size(Setting setting) {
        if (!setting.value.matches("[0-9]{1,18}")) {
            throw new BuildException(
                    "'-" + setting.name + "' takes a number of bytes, not '" + setting.value + "'");
        }
        return (int) Math.min(Long.parseLong(setting.value), Integer.MAX_VALUE);
    }

    private static List<String> items(Setting setting) {
        return Stream.of(setting.value.split(",", -1)).filter(item -> !item.isEmpty()).toList();
    }

    private static List<String> choices(Setting setting, List<String> known) {
        return items(setting).stream().map(item -> choice(setting, item, known)).toList();
    }

    private static String choice(Setting setting, String value, List<String> known) {
        if (known.contains(value)) return value;
        throw new BuildException(
                "'-%s' takes %s, not '%s'"
                        .formatted(setting.name, String.join(", ", known), value));
    }
}
