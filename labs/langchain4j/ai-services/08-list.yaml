title: A list method gives one item for each line, preamble and numbering included
title_zh: 列表方法每行一项，开场白和编号都保留
about: >-
  Unless the reply is JSON, a List<String> is the reply split into lines. The preamble becomes an item, the
  numbers stay, and nobody checks that five items came back.
about_zh: 除非回答是 JSON，List<String> 就是把回答按行切开。开场白成了一项，编号原样保留，也没有人检查是否真的有五项。
framework: langchain4j
covers: [LC-15, LC-19, L14, L18]
turns:
  - user: 'Give five selling points of {{product}}'
    user_params: {product: a kettle}
    returns: list
    provider: [{reply: "Here they are:\n\n1. Fast, quiet\n 2. Cheap \n"}]
    expect:
      outcome: ok
      value: ['Here they are:', '1. Fast, quiet', 2. Cheap]
      events: [http]
      requests: [{messages: [{user: Give five selling points of a kettle, format: list}]}]
  - user: Name two colours
    returns: list
    provider: [{reply: '["red", "blue"]'}]
    expect:
      outcome: ok
      value: [red, blue]
      events: [http]
      requests: [{messages: [{user: Name two colours, format: list}]}]
