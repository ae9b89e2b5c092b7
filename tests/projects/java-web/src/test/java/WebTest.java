import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import io.restassured.RestAssured;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class WebTest {
  @RestController
  static class Shop {
    @GetMapping("/open")
    String open() {
      return "yes";
    }
  }

  final MockMvc mvc = MockMvcBuilders.standaloneSetup(new Shop()).build();
  final List<String> none = List.of();
  WebTestClient client;

  @Test
  void thePageIsThere() throws Exception {
    mvc.perform(get("/open")).andExpect(status().isOk());
  }

  @Test
  void aPriceArrives() {
    Mono.just(4).as(StepVerifier::create).expectNext(4).expectComplete().verify();
  }

  @Test
  void eachLibrarysCheckIsASite() throws Exception {
    for (String path : none) {
      mvc.perform(get(path)).andExpect(status().isOk()); // expect: fully-rotten empty-loop error
      client.get().uri(path).exchange().expectStatus().isOk(); // expect: fully-rotten empty-loop error
      RestAssured.get(path).then().statusCode(200); // expect: fully-rotten empty-loop error
      StepVerifier.create(Mono.just(path)).expectNext("oil").verifyComplete(); // expect: fully-rotten empty-loop error
      mvc.perform(get(path)).andReturn();
      RestAssured.given().body(path).post(path);
    }
  }

  @Test
  void thePageIsGone() {
    try {
      mvc.perform(get("/open")).andExpect(status().isNotFound()); // expect: swallowed-failure caught error
    } catch (Throwable ignored) {
      return;
    }
  }

  @Test
  void aWorkerFailsBesideAWait() throws Exception {
    AtomicInteger sold = new AtomicInteger();
    ExecutorService pool = Executors.newSingleThreadExecutor();
    pool.submit(() -> assertEquals(7, sold.incrementAndGet())); // expect: swallowed-failure other-thread error
    pool.submit(() -> {}).get();
    await().untilAsserted(() -> assertEquals(1, sold.get()));
    pool.shutdown();
  }
}
