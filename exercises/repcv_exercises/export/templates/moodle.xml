<?xml version="1.0" encoding="UTF-8"?>
{# Moodle's importer is question/format/xml/format.php in its source. #}
{# HTML goes in CDATA, as in Moodle's own exports. It cannot end that early: its > are escaped. #}
{% macro text(markdown) %}
{% set content, pictures = detach_pictures(html(markdown), "@@PLUGINFILE@@") %}
<text><![CDATA[{{ content | safe }}]]></text>
{%- for name, data in pictures.items() %}
<file name="{{ name }}" path="/" encoding="base64">{{ data }}</file>
{%- endfor %}
{% endmacro %}
<quiz>
{% for question in questions %}
{% set type = "numerical" if question is number_question else "multichoice" if question.scored else "essay" %}
<question type="category">
  <category><text>top/{{ course | replace("/", "-") }}/{{ topic.name }}/{{ question.id }}</text></category>
</question>
{% for variant in pool(question, course, size) %}
<question type="{{ type }}">
  <name><text>{{ question.title }} ({{ loop.index }})</text></name>
  <questiontext format="html">{{ text(paragraphs(question.wording, question.show(variant.given))) }}</questiontext>
  <generalfeedback format="html">{{ text(question.solution(variant) if solutions else "") }}</generalfeedback>
  <defaultgrade>1</defaultgrade>
  {% if type == "numerical" %}
  {# As in a notebook, the first interval that holds the answer decides. #}
  {% for low, high, verdict in question.intervals(variant) | unique %}
  <answer fraction="{{ 100 if verdict.correct else 0 }}">
    <text>{{ decimal((low + high) / 2, question) }}</text>
    <tolerance>{{ decimal((high - low) / 2, question) }}</tolerance>
    <feedback format="html">{{ text(verdict.message) }}</feedback>
  </answer>
  {% endfor %}
  <answer fraction="0">
    <text>*</text>
    <tolerance>0</tolerance>
    <feedback format="html">{{ text(unknown.message) }}</feedback>
  </answer>
  {% elif type == "multichoice" %}
  <single>{{ "false" if question is referee else "true" }}</single>
  {# The variants differ in their order, and each solution names a letter. #}
  <shuffleanswers>false</shuffleanswers>
  <answernumbering>none</answernumbering>
  {% for option in variant.expected if option.text %}
  {# The right marks share the point. A wrong mark loses it, or marking everything would pay. #}
  <answer format="html" fraction="{{ (100 / variant.right.answer | length) | round(5) if option.answer in variant.right.answer else -100 if question is referee else 0 }}">
    {{ text(variant.lettered_options[loop.index0]) }}
    <feedback format="html">{{ text(option.verdict.message) }}</feedback>
  </answer>
  {% endfor %}
  {% else %}
  <responseformat>editor</responseformat>
  <graderinfo format="html">{{ text(question.solution(variant)) }}</graderinfo>
  {% endif %}
  {% for hint in question.hints if question.scored %}
  <hint format="html">{{ text(hint) }}</hint>
  {% endfor %}
</question>
{% endfor %}
{% endfor %}
</quiz>
