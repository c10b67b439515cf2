<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ topic.title }}</title>
  <description>{{ html(topic.introduction) }}</description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ questions | length }}</points_possible>
  <shuffle_answers>false</shuffle_answers>
  <show_correct_answers>{{ solutions | lower }}</show_correct_answers>
  <available>false</available>
  <assignment identifier="{{ quiz }}assignment">
    <title>{{ topic.title }}</title>
    <workflow_state>unpublished</workflow_state>
    <quiz_identifierref>{{ quiz }}</quiz_identifierref>
    <points_possible>{{ questions | length }}</points_possible>
    <grading_type>points</grading_type>
    <submission_types>online_quiz</submission_types>
  </assignment>
</quiz>
