package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.selftest.SelfTest;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceInfo;
import dev.quern.runtime.DeviceLimits;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class DevicesCommand extends Subcommand {
    private static final int LINE_WIDTH = 80;
    private static final String ROW = "  %-23s%s%n";
    private static final int WIDEST_VALUE = LINE_WIDTH - 25;
    private static final int CHECK_SECONDS = 60;

    private final Option json =
            syntax.flag("--json", "Print a JSON array with an object for each device.");
    private final Option check =
            syntax.value(
                            "--check",
                            "NAME",
                            "Run a self-test on this device, and print a report to paste into a bug.")
                    .suggesting("cpu", "vulkan", "debug");
    private final Option seconds =
            syntax.value(
                    "--seconds",
                    "N",
                    "For --check: skip what does not fit in this time. Default: "
                            + CHECK_SECONDS
                            + ".");

    DevicesCommand() {
        super("", "Lists the devices with their limits and extensions, or why one is unavailable.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        if (check.isSet()) return selfTest(terminal);
        if (seconds.isSet()) throw new UsageException("--seconds needs --check");
        List<DeviceInfo> devices = Device.list();
        if (json.isSet()) {
            terminal.printJson(devices.stream().map(DevicesCommand::describe).toList());
        } else {
            for (DeviceInfo device : devices) print(device, Map.of(), terminal.out());
        }
        return Exit.SUCCESS;
    }

    private int selfTest(Terminal terminal) throws IOException {
        if (json.isSet()) throw new UsageException("--check has no --json");
        Duration budget = Duration.ofSeconds(seconds.count(CHECK_SECONDS));
        // The launchers name the checkout, or the unpacked archive.
        Path tests = Path.of(System.getProperty("quern.root", ""), "tests").toAbsolutePath();
        if (!Files.isDirectory(tests))
            throw new DataException("the self-test's kernels are missing").in(tests);
        String name = check.text("");
        String heading =
                "Self-test of %s, by %s%nSystem: %s %s on %s, %d processors, Java %s"
                        .formatted(
                                name,
                                Main.version(),
                                System.getProperty("os.name"),
                                System.getProperty("os.version"),
                                System.getProperty("os.arch"),
                                Runtime.getRuntime().availableProcessors(),
                                Runtime.version());
        var test = new SelfTest(tests, budget, terminal.out(), terminal.progress()::set);
        return test.run(heading, SelfTestProcess.command(name, tests)) ? Exit.SUCCESS : Exit.FAULT;
    }

    private static Map<String, Object> describe(DeviceInfo device) {
        var fields = new LinkedHashMap<String, Object>();
        fields.put("name", device.name());
        fields.put("available", device.isAvailable());
        if (device.problem() != null) {
            fields.put("problem", device.problem());
            return fields;
        }
        fields.put("description", device.description());
        fields.put("limits", limits(device.limits()));
        fields.put("extensions", device.extensions());
        return fields;
    }

    private static Map<String, Number> limits(DeviceLimits limits) {
        var fields = new LinkedHashMap<String, Number>();
        fields.put("compute_units", limits.computeUnits());
        fields.put("max_work_group_size", limits.maxWorkGroupSize());
        fields.put("local_memory_bytes", limits.localMemory());
        fields.put("private_memory_bytes", limits.privateMemory());
        fields.put("max_allocation_bytes", limits.maxAllocation());
        fields.put("printf_buffer_bytes", limits.printfBuffer());
        fields.put("max_image2d_size", limits.maxImage2dSize());
        fields.put("max_image3d_size", limits.maxImage3dSize());
        fields.put("max_image_layers", limits.maxImageLayers());
        fields.put("max_image_buffer_size", limits.maxImageBufferSize());
        return fields;
    }

    static void print(DeviceInfo device, Map<?, ?> details, PrintWriter out) {
        if (!device.isAvailable()) {
            out.println(device.name() + ": unavailable: " + device.problem());
            return;
        }
        out.println(device.name() + ": " + device.description());
        limits(device.limits())
                .forEach((name, value) -> out.printf(ROW, name.replace('_', ' '), value));
        details.forEach((name, value) -> {
            String text = value.toString();
            if (text.length() <= WIDEST_VALUE) out.printf(ROW, name, text);
            else printWords(name, List.of(text.split(" ", -1)), out);
        });
        printWords("extensions", device.extensions(), out);
    }

    private static void printWords(Object label, List<String> words, PrintWriter out) {
        out.println("  " + label);
        var line = new StringBuilder("   ");
        for (String word : words) {
            if (line.length() + word.length() >= LINE_WIDTH) {
                out.println(line);
                line.setLength(3);
            }
            line.append(' ').append(word);
        }
        out.println(line);
    }
}
