package dev.quern.bench.speed;

import dev.quern.runtime.Device;
import dev.quern.runtime.Image;

import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Times pictures into and out of images, against plain copies of the same texels. */
public final class PictureBench {
    private static final int WIDTH = 4000;
    private static final int HEIGHT = 3000;
    private static final int WARM_UPS = 15;
    private static final int ROUNDS = 21;

    private PictureBench() {}

    public static void main(String[] args) {
        System.out.println("| Picture | In | Copy | Out | Copy |\n|---|---|---|---|---|");
        try (Device device = Device.open()) {
            report(device, "INT_RGB", noise(BufferedImage.TYPE_INT_RGB, 0));
            report(device, "INT_ARGB", noise(BufferedImage.TYPE_INT_ARGB, 0));
            report(device, "3BYTE_BGR", noise(BufferedImage.TYPE_3BYTE_BGR, 0));
            report(device, "4BYTE_ABGR", noise(BufferedImage.TYPE_4BYTE_ABGR, 0));
            report(device, "BYTE_GRAY", noise(BufferedImage.TYPE_BYTE_GRAY, 0));
            report(device, "USHORT_GRAY", noise(BufferedImage.TYPE_USHORT_GRAY, 0));
            report(device, "part of a 3BYTE_BGR", noise(BufferedImage.TYPE_3BYTE_BGR, 33));
        }
    }

    private static BufferedImage noise(int type, int margin) {
        var whole = new BufferedImage(WIDTH + margin, HEIGHT + margin, type);
        int[] row = new Random(type).ints((long) WIDTH * whole.getRaster().getNumBands()).toArray();
        BufferedImage part = whole.getSubimage(margin, margin, WIDTH, HEIGHT);
        for (int y = 0; y < HEIGHT; y++) part.getRaster().setPixels(0, y, WIDTH, 1, row);
        return part;
    }

    private static void report(Device device, String name, BufferedImage picture) {
        try (Image image = device.image(picture)) {
            int[] texels = image.toIntArray();
            List<Runnable> rivals =
                    List.of(
                            () -> device.image(picture).close(),
                            () -> device.image(image.descriptor(), texels).close(),
                            image::toBufferedImage,
                            image::toIntArray);
            var times = new double[rivals.size()][ROUNDS];
            for (int round = -WARM_UPS; round < ROUNDS; round++) {
                for (int i = 0; i < rivals.size(); i++) {
                    long start = System.nanoTime();
                    rivals.get(i).run();
                    if (round >= 0) times[i][round] = (System.nanoTime() - start) / 1e6;
                }
            }
            System.out.print("| " + name + " |");
            for (double[] own : times) {
                Arrays.sort(own);
                System.out.printf(" %.1f ms |", own[ROUNDS / 2]);
            }
            System.out.println();
        }
    }
}
