package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;

import dev.quern.testing.Tool;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares {@code inspect} with the YAML that Intel's compiler puts into a GPU binary. */
class InspectOracleTest {
    private static final String OPTIONS =
            "-cl-std=CL2.0 -Dcl_intel_media_block_io -Dcl_intel_device_side_va_enable";
    private static final Pattern FIELD = Pattern.compile("(\\w+): +(\\S+)");
    private static final Map<String, String> INTEL_WORDS =
            Map.of(
                    "media_image", "image_2d_media",
                    "video_analytics_image", "image_2d_media",
                    "media_block_image", "image_2d_media_block",
                    "erode", "sample_8x8_erode",
                    "convolve", "sample_8x8_2dconvolve",
                    "clamp", "clamp_border",
                    "clamp_to_edge", "clamp_edge",
                    "repeat", "repeat");

    @TestFactory
    Stream<DynamicTest> bindingsAreIntels(@TempDir Path folder) throws Exception {
        Path file = Path.of(getClass().getResource("bindings.cl").toURI());
        Tool.of(
                        "ocloc",
                        "compile",
                        "-file",
                        file,
                        "-device",
                        "skl",
                        "--format",
                        "zebin",
                        "-options",
                        OPTIONS)
                .in(folder)
                .run()
                .output();
        String binary = Files.readString(folder.resolve("bindings_Gen9core.bin"), ISO_8859_1);
        String json = Invocation.quern("inspect", file, "-cl-std=CL2.0", "--json").output();
        List<JsonObject> kernels = objects(JsonParser.object().from(json), "kernels");
        assertEquals(13, kernels.size());
        return kernels.stream()
                .map(kernel ->
                        dynamicTest(kernel.getString("name"), () -> compare(kernel, binary)));
    }

    private static void compare(JsonObject kernel, String binary) {
        String yaml = binary.split("\n  - name: +" + kernel.getString("name") + "\n", -1)[1];
        assertEquals(intelFacts(yaml.substring(0, yaml.indexOf("\n  - name:"))), facts(kernel));
    }

    private static Set<String> intelFacts(String yaml) {
        var facts = new TreeSet<String>();
        for (String item : yaml.split("\n +- ", -1)) {
            var fields = new HashMap<String, String>();
            FIELD.matcher(item).results().forEach(f -> fields.put(f.group(1), f.group(2)));
            String argument = fields.get("arg_index");
            if (fields.containsKey("filtermode")) {
                facts.add(
                        literal(
                                fields.get("sampler_index"),
                                fields.get("addrmode"),
                                fields.get("filtermode"),
                                fields.containsKey("normalized")));
            } else if (fields.containsKey("sampler_index")) {
                facts.add(argument + " is sampler " + fields.get("sampler_index"));
            }
            if (fields.containsKey("bti_value")) {
                facts.add(argument + " is entry " + fields.get("bti_value"));
            }
            for (String value : fields.values()) {
                if (value.matches("image_2d_media.*|sample_8x8.*|sampler_snap_wa")) {
                    facts.add(argument + " is " + value);
                }
            }
        }
        return facts;
    }

    private static Set<String> facts(JsonObject kernel) {
        var facts = new TreeSet<String>();
        for (JsonObject argument : objects(kernel, "arguments")) {
            String subject = argument.getInt("index") + " is ";
            String kind = argument.getString("kind");
            if (kind.equals("sampler")) facts.add(subject + "sampler " + argument.get("slot"));
            if (kind.equals("buffer") || kind.equals("image")) {
                facts.add(subject + "entry " + argument.get("binding_table_index"));
            }
            String role =
                    argument.getString(kind.equals("image") ? "extension" : "video_analytics_type");
            if (role != null) facts.add(subject + INTEL_WORDS.get(role));
            if ("at_run_time".equals(argument.get("snap_workaround"))) {
                facts.add(subject + "sampler_snap_wa");
            }
        }
        for (JsonObject sampler : objects(kernel, "literal_samplers")) {
            facts.add(
                    literal(
                            sampler.get("slot"),
                            INTEL_WORDS.get(sampler.getString("addressing")),
                            sampler.getString("filter"),
                            sampler.getBoolean("normalized")));
        }
        return facts;
    }

    private static String literal(Object slot, String addressing, String filter, boolean unit) {
        return "sampler %s is %s %s %s".formatted(slot, addressing, filter, unit);
    }

    private static List<JsonObject> objects(JsonObject parent, String key) {
        return parent.getArray(key).stream().map(JsonObject.class::cast).toList();
    }
}
