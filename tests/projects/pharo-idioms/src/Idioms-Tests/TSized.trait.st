Trait {
	#name : 'TSized',
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'helpers' }
TSized >> items [
	^ self explicitRequirement
]

{ #category : 'helpers' }
TSized >> checkItem: item [
	self assert: item notNil
]

{ #category : 'tests' }
TSized >> testItems [
	self items do: [ :each | self checkItem: each ] "expect: fully-rotten empty-loop error"
]

{ #category : 'tests' }
TSized >> testExcluded [
	self items do: [ :each | self assert: each ]
]
