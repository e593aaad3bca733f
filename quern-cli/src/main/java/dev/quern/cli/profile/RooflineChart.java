package dev.quern.cli.profile;

import dev.quern.cli.profile.Roofline.Rate;

/** Draws a launch under the machine's two roofs, on logarithmic axes, as SVG. */
final class RooflineChart {
    private static final int WIDTH = 520;
    private static final int HEIGHT = 290;
    private static final int LEFT = 62;
    private static final int RIGHT = WIDTH - 26;
    private static final int TOP = 10;
    private static final int BOTTOM = HEIGHT - 42;

    /** A range of powers of ten, and the pixels at its ends. */
    private record Axis(int low, int high, int from, int to) {
        static Axis around(double least, double most, int from, int to) {
            return new Axis(
                    (int) Math.floor(Math.log10(least)),
                    (int) Math.ceil(Math.log10(most)),
                    from,
                    to);
        }

        double at(double value) {
            return from + (to - from) * (Math.log10(value) - low) / (high - low);
        }

        /** Labels every power, or as many as there is room for. */
        int step() {
            return Math.ceilDiv(high - low, 6);
        }
    }

    private final Markup out;
    private final Rate bandwidth;
    private final Rate arithmetic;
    private final double intensity;
    private final double ridge;
    private final Axis x;
    private final Axis y;

    /** Draws nothing for a launch that lacks either bytes or operations. */
    static void draw(Roofline roofline, Markup out) {
        if (roofline.bandwidth().count() > 0 && roofline.allArithmetic().count() > 0)
            new RooflineChart(roofline, out).draw();
    }

    private RooflineChart(Roofline roofline, Markup out) {
        this.out = out;
        bandwidth = roofline.bandwidth();
        arithmetic = roofline.allArithmetic();
        intensity = (double) arithmetic.count() / bandwidth.count();
        ridge = arithmetic.peak() / bandwidth.peak();
        x =
                Axis.around(
                        Math.min(intensity / 2, ridge / 8),
                        Math.max(intensity * 2, ridge * 8),
                        LEFT,
                        RIGHT);
        double lowest = Math.min(arithmetic.reached() / 2, arithmetic.peak() / 30);
        y = Axis.around(lowest, 2 * Math.max(arithmetic.reached(), arithmetic.peak()), BOTTOM, TOP);
    }

    private void draw() {
        out.add("<svg viewBox='0 0 %d %d' role='img' aria-label='Roofline chart'>", WIDTH, HEIGHT);
        drawAxes();
        drawRoofs();
        drawLaunch();
        out.add("</svg>\n");
    }

    private void drawAxes() {
        for (int power = x.low(); power <= x.high(); power += x.step()) {
            double value = Math.pow(10, power);
            out.add("<path class='grid' d='M%.1f %dV%d'/>", x.at(value), TOP, BOTTOM);
            label("", x.at(value), BOTTOM + 16, "middle", Figures.of(value));
        }
        for (int power = y.low(); power <= y.high(); power += y.step()) {
            double value = Math.pow(10, power);
            out.add("<path class='grid' d='M%d %.1fH%d'/>", LEFT, y.at(value), RIGHT);
            label("", LEFT - 6, y.at(value) + 4, "end", Figures.of(value / 1e9));
        }
        label("", (LEFT + RIGHT) / 2.0, HEIGHT - 6, "middle", "operations for each byte");
        out.add(
                "<text transform='translate(12 %d) rotate(-90)' text-anchor='middle'>Gop/s</text>",
                (TOP + BOTTOM) / 2);
    }

    private void drawRoofs() {
        double start = Math.max(Math.pow(10, x.low()), Math.pow(10, y.low()) / bandwidth.peak());
        double footX = x.at(start);
        double footY = y.at(start * bandwidth.peak());
        double ridgeX = x.at(ridge);
        double ridgeY = y.at(arithmetic.peak());
        String roof = "M%.1f %.1fL%.1f %.1fH%d";
        out.add(
                "<path class='under' d='" + roof + "V%dH%.1fZ'/>",
                footX,
                footY,
                ridgeX,
                ridgeY,
                RIGHT,
                BOTTOM,
                footX);
        out.add("<path class='roof' d='" + roof + "'/>", footX, footY, ridgeX, ridgeY, RIGHT);
        out.add(
                "<text class='limit' transform='translate(%.1f %.1f) rotate(%.1f)' dy='-8' text-anchor='middle'>%s</text>",
                (footX + ridgeX) / 2,
                (footY + ridgeY) / 2,
                Math.toDegrees(Math.atan2(ridgeY - footY, ridgeX - footX)),
                bandwidth.format(bandwidth.peak()));
        label("limit", RIGHT - 4, ridgeY - 8, "end", arithmetic.format(arithmetic.peak()));
    }

    private void drawLaunch() {
        double atX = x.at(intensity);
        double atY = y.at(arithmetic.reached());
        double roof = Math.min(arithmetic.peak(), intensity * bandwidth.peak());
        out.add("<path class='room' d='M%.1f %.1fV%.1f'/>", atX, atY, y.at(roof));
        out.add("<circle class='launch' cx='%.1f' cy='%.1f' r='5.5'/>", atX, atY);
        boolean isRight = atX > RIGHT - 100;
        label(
                "launch",
                atX + (isRight ? -9 : 9),
                atY + 15,
                isRight ? "end" : "start",
                "this kernel");
    }

    private void label(String style, double atX, double atY, String anchor, String text) {
        out.add(
                "<text class='%s' x='%.1f' y='%.1f' text-anchor='%s'>%s</text>",
                style, atX, atY, anchor, text);
    }
}
