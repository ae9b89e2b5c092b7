public class Gate {
    public static boolean admits(int age) {
        return age >= 18;
    }

    public static int first(int[] ages) {
        return ages.length == 0 ? -1 : ages[0];
    }

    public static String added() {
        return "new";
    }
}
