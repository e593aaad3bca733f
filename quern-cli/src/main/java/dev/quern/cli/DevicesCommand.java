package dev.quern.cli;

import dev.quern.cli.syntax.Option;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceInfo;
import dev.quern.runtime.DeviceLimits;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class DevicesCommand extends Subcommand {
    private static final int LINE_WIDTH = 80;

    private final Option json =
            syntax.flag("--json", "Print a JSON array with an object for each device.");

    DevicesCommand() {
        super("", "Lists the devices with their limits and extensions, or why one is unavailable.");
    }

    @Override
    int run(Terminal terminal) {
        List<DeviceInfo> devices = Device.list();
        if (json.isSet()) {
            terminal.printJson(devices.stream().map(DevicesCommand::describe).toList());
        } else {
            for (DeviceInfo device : devices) print(device, terminal.out());
        }
        return Exit.SUCCESS;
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

    private static void print(DeviceInfo device, PrintWriter out) {
        if (!device.isAvailable()) {
            out.println(device.name() + ": unavailable: " + device.problem());
            return;
        }
        out.println(device.name() + ": " + device.description());
        limits(device.limits())
                .forEach((name, value) -> out.printf("  %-23s%s%n", name.replace('_', ' '), value));
        out.println("  extensions");
        var line = new StringBuilder("   ");
        for (String extension : device.extensions()) {
            if (line.length() + extension.length() >= LINE_WIDTH) {
                out.println(line);
                line.setLength(3);
            }
            line.append(' ').append(extension);
        }
        out.println(line);
    }
}
