package sample;

import java.time.LocalDate;
import java.util.Random;
import java.util.TimeZone;

/** Only `steady` gives the same result everywhere and at all times. */
public class Moody {
    private Moody() {}

    public static int year() {
        return LocalDate.now().getYear();
    }

    public static boolean unlucky() {
        return new Random().nextInt(10) == 0;
    }

    public static int identity() {
        return new Object().hashCode();
    }

    public static String zone() {
        return TimeZone.getDefault().getID();
    }

    public static void sometimes() {
        if (Math.random() < 0.5) {
            throw new IllegalStateException();
        }
    }

    public static String steady() {
        return "steady";
    }
}
