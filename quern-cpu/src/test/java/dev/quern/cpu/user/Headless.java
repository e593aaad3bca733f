package dev.quern.cpu.user;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A program that uses images and tries pictures. Its package is in none of Quern's modules. */
public final class Headless {
    private static final String SOURCE =
            """
            kernel void add(read_only image2d_t in, global float *sum) {
                *sum += read_imagef(in, (int2)0).x;
            }
            """;

    private interface Attempt {
        void run() throws IOException;
    }

    private Headless() {}

    public static void main(String[] args) throws IOException {
        for (String name : List.of("cpu", "debug")) {
            try (Device device = Device.open(name)) {
                var descriptor = ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 1, 1);
                Image image = device.image(descriptor, new float[] {2});
                Buffer sum = device.buffer(new float[] {3});
                device.build(SOURCE).kernel("add").run(image.range(), image, sum);
                System.out.println(sum.toFloatArray()[0]);
                attempt(() -> image.save(Path.of("never.png")));
                attempt(() -> device.image(Path.of("never.png")));
                attempt(() -> image.toBufferedImage());
            }
        }
    }

    private static void attempt(Attempt call) throws IOException {
        try {
            call.run();
        } catch (UnsupportedOperationException e) {
            System.out.println(e.getMessage().replaceFirst(",.*", ""));
        }
    }
}
