<?xml version="1.0" encoding="UTF-8"?>
{# QTI 1.2 as Canvas exports it (lib/cc/qti) and reads it (gems/plugins/qti_exporter). #}
{# Canvas tells the kinds of feedback apart by their names, so those are not ours to choose. #}
{% macro material(markdown) %}
<material><mattext texttype="text/html">{{ html(markdown) }}</mattext></material>
{%- endmacro %}
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{% macro picked(number) %}<varequal respident="response1">{{ number }}</varequal>{% endmacro %}
{% macro show(name, condition="<other/>" | safe) %}
<respcondition continue="Yes"><conditionvar>{{ condition }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ name }}"/></respcondition>
{%- endmacro %}
{% macro feedback(name, markdown) %}
<itemfeedback ident="{{ name }}"><flow_mat>{{ material(markdown) }}</flow_mat></itemfeedback>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="{{ topic.title }}">
<section ident="root_section">
{% for question in questions %}
{% set group = "g" ~ digest([quiz, question.id])[:24] %}
{% set type = "numerical" if question is number_question else "multiple_answers" if question is referee else "multiple_choice" if question.scored else "essay" %}
<section ident="{{ group }}" title="{{ question.title }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>1</points_per_item></selection_extension>
</selection></selection_ordering>
{% for variant in pool(question, course, size) %}
{% set choices = variant.expected | selectattr("text") | list %}
{# Canvas has no place for a rubric but the comment that follows every answer. #}
{% set solution = question.solution(variant) if solutions or type == "essay" else "" %}
{# Canvas has one comment for all wrong numbers, so that comment lists the known ones. #}
{% set known = known_mistakes(question, variant) if type == "numerical" else "" %}
{% set advice = paragraphs(known and "Did you get one of these?", known, *question.numbered_hints) if question.scored else "" %}
<item ident="{{ group }}v{{ loop.index }}" title="{{ question.title }} ({{ loop.index }})">
  <itemmetadata><qtimetadata>
    {{ field("question_type", type ~ "_question") }}
    {{ field("points_possible", 1) }}
  </qtimetadata></itemmetadata>
  <presentation>
    {{ material(paragraphs(question.wording, question.show(variant.given))) }}
    {% if choices %}
    <response_lid ident="response1" rcardinality="{{ 'Multiple' if question is referee else 'Single' }}"><render_choice>
      {% for wording in variant.lettered_options %}
      <response_label ident="{{ loop.index }}">{{ material(wording) }}</response_label>
      {% endfor %}
    </render_choice></response_lid>
    {% else %}
    <response_str ident="response1" rcardinality="Single">
      <render_fib fibtype="{{ 'Decimal' if question.scored else 'String' }}"><response_label ident="answer1"/></render_fib>
    </response_str>
    {% endif %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    {{ show("general_fb") if solution }}
    {% for _ in choices %}
    {{ show(loop.index ~ "_fb", picked(loop.index)) }}
    {% endfor %}
    <respcondition continue="No">
      <conditionvar>
        {% if type == "numerical" %}
        {# The importer gives full marks to every range, so a known mistake must not have one. #}
        {% set low, high, _ = question.intervals(variant) | first %}
        <vargte respident="response1">{{ decimal(low, question) }}</vargte>
        <varlte respident="response1">{{ decimal(high, question) }}</varlte>
        {% elif type == "multiple_answers" %}
        <and>
          {% for option in choices %}
          {% if option.answer in variant.right.answer %}{{ picked(loop.index) }}{% else %}<not>{{ picked(loop.index) }}</not>{% endif +%}
          {% endfor %}
        </and>
        {% elif type == "multiple_choice" %}
        {% for option in choices %}{{ picked(loop.index) if option.answer in variant.right.answer }}{% endfor +%}
        {% else %}
        <other/>
        {% endif %}
      </conditionvar>
      {% if question.scored %}
      <setvar action="Set" varname="SCORE">100</setvar>
      {% endif %}
    </respcondition>
    {{ show("general_incorrect_fb") if advice }}
  </resprocessing>
  {{ feedback("general_fb", solution) if solution }}
  {{ feedback("general_incorrect_fb", advice) if advice }}
  {% for option in choices %}
  {{ feedback(loop.index ~ "_fb", option.verdict.message) }}
  {% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
