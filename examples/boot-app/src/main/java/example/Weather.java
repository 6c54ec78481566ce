package example;

import org.springframework.ai.tool.annotation.Tool;

class Weather {

  @Tool(description = "Today's weather in a city")
  String weather(String city) {
    return "sunny";
  }
}
